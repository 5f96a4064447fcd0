import { isWithin } from "../../engine/effects/paths";
import { canonicalJson } from "../../platform/hashing";
import type { AgentSetup } from "../approvals/subjects";
import { invalidField } from "../use-case/parse-input";
import type { AgentRequest } from "./agent-request";

/** The server touches no file of a remote agent's, so it may work anywhere. */
function defaultRoots(location: AgentSetup["location"], { home, cwd }: AgentRequest): string[] {
  if (location === "remote") return ["/"];
  const roots = [home, home !== undefined && cwd !== undefined && isWithin(cwd, home) ? undefined : cwd];
  const named = roots.filter((root) => root !== undefined && root !== "/") as string[];
  if (named.length === 0) throw invalidField("workspaces", "is required for a local agent");
  return named;
}

/** An admin chose where the server may reach, and where an agent goes unenforced. */
function widensFolders(wanted: AgentSetup, current: AgentSetup | undefined): boolean {
  const staysInShadow = wanted.mode === "shadow" && current?.mode === "shadow";
  if (wanted.location === "remote" && !staysInShadow) return false;
  if (!current || wanted.home !== current.home) return true;
  if (wanted.location === "local" && current.location !== "local") return true;
  // A folder below a root may be a link that leads out of it, so only the very same roots are known to be safe.
  return wanted.workspaces.some((root) => !current.workspaces.includes(root));
}

export function isSameSetup(one: AgentSetup, other: AgentSetup): boolean {
  const keyOf = ({ location, mode, workspaces, home }: AgentSetup): string =>
    canonicalJson({ location, mode, workspaces, home });
  return keyOf(one) === keyOf(other);
}

/** How the agent is set up at once, and what waits for an admin: local roots and shadow mode. */
export function planSetup(
  request: AgentRequest,
  current: AgentSetup | undefined,
  byAdmin: boolean,
): { now: AgentSetup; awaited?: AgentSetup } {
  const location =
    request.location ?? current?.location ?? (byAdmin && request.sameMachine ? "local" : "remote");
  const wanted: AgentSetup = {
    location,
    mode: request.mode ?? current?.mode ?? "enforce",
    workspaces:
      request.workspaces ??
      (current?.location === location ? current.workspaces : defaultRoots(location, request)),
    home: request.home ?? current?.home,
  };
  if (byAdmin) return { now: wanted };

  const remote = {
    ...wanted,
    location: "remote" as const,
    workspaces: request.workspaces ?? defaultRoots("remote", request),
  };
  const folders = widensFolders(wanted, current) ? (current ?? remote) : wanted;
  const now: AgentSetup = { ...folders, mode: current?.mode === "shadow" ? wanted.mode : "enforce" };
  return isSameSetup(now, wanted) ? { now } : { now, awaited: wanted };
}
