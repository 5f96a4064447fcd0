// Codex skips a hook that nobody has trusted, or that has changed since, and `codex exec` does not say so.
import path from "node:path";
import { readText } from "../connect/file-changes";
import { clientFolder } from "../connect/settings/client-layouts";
import { readHookCommand } from "../connect/settings/hook-command";
import type { Surroundings } from "../connect/surroundings";
import type { CodexListing } from "./ask-codex";
import { failed, ok, warning, type Check } from "./check";
import type { InstalledHook } from "./installed-hooks";

const TRUST_IT = "Start Codex, type /hooks, and trust Remit's.";

const eventOf = ({ eventName }: CodexListing["hooks"][number]): string =>
  eventName.replace(/^./, (letter) => letter.toUpperCase());

/** Those written by hand in TOML, which only Codex reads. They are taken for a project's, and so are never run. */
export function hooksInToml(listing: CodexListing | undefined): InstalledHook[] {
  return (listing?.hooks ?? []).flatMap((listed) => {
    const { sourcePath: file, command, timeoutSec, matcher } = listed;
    const call = command && file.endsWith(".toml") ? readHookCommand(command, "codex") : undefined;
    if (!command || !call) return [];
    const settings = { seconds: timeoutSec ?? undefined, matcher: matcher ?? undefined };
    return { ...call, ...settings, file, scope: "project", event: eventOf(listed), command };
  });
}

function checkListing({ hooks, warnings, errors }: CodexListing): Check {
  const ours = hooks.filter(({ command }) => readHookCommand(command ?? "", "codex"));
  if (!ours.some((hook) => eventOf(hook) === "PreToolUse")) {
    const said = [...errors.map(({ message }) => message), ...warnings].join("; ");
    const guess =
      "See that hooks are on under [features] in config.toml, and that requirements.toml allows yours.";
    return failed(
      "settings",
      `Codex does not load Remit's hook. ${said === "" ? guess : `It says: ${said}`}`,
    );
  }
  const isTrusted = ({ trustStatus }: (typeof ours)[number]): boolean =>
    ["trusted", "managed"].includes(trustStatus);
  const skipped = ours.filter((hook) => !hook.enabled || !isTrusted(hook));
  if (!skipped[0]) return ok("trust", "Codex trusts the hook.");
  const { enabled, trustStatus } = skipped[0];
  const state = !enabled
    ? "is switched off"
    : trustStatus === "modified"
      ? "has changed since it was trusted"
      : "is not trusted";
  return failed(
    "trust",
    `Codex skips the hook on ${skipped.map(eventOf).join(", ")}, which ${state}. ${TRUST_IT}`,
  );
}

/** Enough of TOML for the tables that Codex writes: the lines under each header. */
function tablesOf(toml: string): { header: string; body: string }[] {
  return toml.split(/^(?=[ \t]*\[)/m).map((table) => {
    const [header = "", ...lines] = table.trim().split("\n");
    return { header, body: lines.join("\n") };
  });
}

function checkConfig(here: Surroundings, hooks: InstalledHook[]): Check {
  const config = path.join(clientFolder(here, "codex"), "config.toml");
  const tables = tablesOf(readText(config) ?? "");
  if (
    tables.some(
      ({ header, body }) => header.startsWith("[features]") && /^\s*(codex_)?hooks\s*=\s*false/m.test(body),
    )
  ) {
    return failed("settings", `${config} switches hooks off under [features]. Remove that.`);
  }
  const skipped = hooks.filter(({ file, event, scope, position }) => {
    const key = `${file}:${event.replace(/\B[A-Z]/g, "_$&").toLowerCase()}:${position}`;
    const state =
      tables.find(({ header }) => header.startsWith("[hooks.state.") && header.includes(key))?.body ?? "";
    return (
      scope !== "managed" && (!/^\s*trusted_hash\s*=/m.test(state) || /^\s*enabled\s*=\s*false/m.test(state))
    );
  });
  if (skipped.length > 0) {
    const events = skipped.map(({ event }) => event).join(", ");
    return failed("trust", `Codex skips the hook on ${events}, which is not trusted. ${TRUST_IT}`);
  }
  return warning(
    "trust",
    "Codex could not be asked whether it trusts the hook as it is now. Put `codex` on the PATH.",
  );
}

export function checkCodex(
  here: Surroundings,
  hooks: InstalledHook[],
  listing: CodexListing | undefined,
): Check {
  return listing ? checkListing(listing) : checkConfig(here, hooks);
}
