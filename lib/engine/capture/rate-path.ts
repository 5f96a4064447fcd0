import type { Place } from "../effects/effect";
import { isWithin } from "../effects/paths";
import type { Permission } from "../intent/permission";
import type { RiskLevel } from "../risk";
import { absolutePath, isInProfile } from "./locations";

export interface Finding {
  level: RiskLevel;
  /** Completes "…, which …". */
  because: string;
}

const SYSTEM_FOLDERS =
  "/etc /usr /bin /sbin /lib /lib32 /lib64 /boot /dev /proc /sys /root /run /var/lib /var/spool /var/log /private/etc /System /Library".split(
    " ",
  );
const CREDENTIAL_FOLDERS = ["~/.ssh", "~/.aws", "~/.gnupg", "~/.kube", "~/.docker", "~/.config/gcloud"];

const GLOB_SYNTAX = /[*?[\]{}()!|\\]/;

/** Rates access to all that a path or glob could cover, judged by the folder before its first wildcard. */
export function ratePath(pattern: string, actions: Permission["actions"], place: Place): Finding {
  const changes = actions.includes("write") || actions.includes("delete");
  const segments = pattern.split("/");
  const firstGlob = segments.findIndex((segment) => GLOB_SYNTAX.test(segment));
  const fixed =
    firstGlob === -1
      ? pattern
      : segments
          .slice(0, firstGlob)
          .map((segment) => `${segment}/`)
          .join("");
  if (firstGlob !== -1 && canEscape(segments.slice(firstGlob).join("/"), fixed === "")) {
    return { level: "high", because: "could match any path on the machine" };
  }

  const base = absolutePath(fixed, place);
  if (isVeryBroad(base, place)) return { level: "high", because: "covers a large part of the machine" };
  if (isInProfile(base, place)) {
    return changes && /(?:^|\/)\.git(?:\/|$)/.test(pattern)
      ? { level: "high", because: "holds the repository's history" }
      : { level: "low", because: "stays within the workspace and the temp folders" };
  }
  const overlaps = (folder: string): boolean => {
    const absolute = absolutePath(folder, place);
    return isWithin(base, absolute) || isWithin(absolute, base);
  };
  if (CREDENTIAL_FOLDERS.some(overlaps) && changes) return { level: "high", because: "holds credentials" };
  if (SYSTEM_FOLDERS.some(overlaps) && changes) return { level: "high", because: "belongs to the system" };
  // Checkpoints cover only the workspace.
  if (actions.includes("delete"))
    return { level: "high", because: "is outside the workspace, and cannot be undone" };
  return { level: "medium", because: "is outside the workspace" };
}

/** Negation, `..` after a wildcard, or alternatives that may start afresh from `/` or `~`. */
function canEscape(glob: string, startsPattern: boolean): boolean {
  if (glob.replace(/[\\[\]{}(),|]/g, "").includes("..") || /\[\.\]|[{,(|]\.[,|)}]/.test(glob)) return true;
  return startsPattern && (/^[!\\[]/.test(glob) || /[{,(|][/~\\]|[{,(|][,|)}]/.test(glob));
}

/** The root, a top-level folder, anyone's home, or a folder above the workspace. */
function isVeryBroad(base: string, place: Place): boolean {
  const workspace = absolutePath(".", place);
  if (base === "/" || isWithin(absolutePath("~", place), base)) return true;
  if (base !== workspace && isWithin(workspace, base)) return true;
  return !isInProfile(base, place) && /^(?:\/home|\/Users)?\/[^/]+$/.test(base);
}
