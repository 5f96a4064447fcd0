import { analyseAction } from "../analyse-action";
import type { Effect } from "../effect";

export const PLACE = { workspace: "/home/dev/project", home: "/home/dev" } as const;

/**
 * One effect in a few words:
 * `delete -r build`, `read ~/.netrc`, `GET example.com`, `POST example.com:8080 +data`,
 * `database.destroy:orders@production`, `opaque`, `alters snapshots`.
 */
export function summarise(effect: Effect): string {
  switch (effect.kind) {
    case "file":
      return `${effect.access} ${effect.recursive ? "-r " : ""}${shorten(effect.path)}`;
    case "network": {
      const port = effect.port === undefined ? "" : `:${effect.port}`;
      return `${effect.access === "read" ? "GET" : "POST"} ${effect.host}${port}${effect.carriesLocalData ? " +data" : ""}`;
    }
    case "capability":
      return (
        effect.name +
        (effect.target ? `:${effect.target}` : "") +
        (effect.environment ? `@${effect.environment}` : "")
      );
    case "unknown":
      return effect.alters ? `alters ${effect.alters}` : effect.cause;
  }
}

function shorten(path: string): string {
  if (path === PLACE.workspace) return ".";
  if (path.startsWith(`${PLACE.workspace}/`)) return path.slice(PLACE.workspace.length + 1);
  return path === PLACE.home || path.startsWith(`${PLACE.home}/`)
    ? `~${path.slice(PLACE.home.length)}`
    : path;
}

export function effectsOf(command: string): Effect[] {
  return analyseAction({ type: "command_execution", parameters: { command } }, PLACE);
}

/** Sorted and without repeats, to compare with `listed`. */
export function summaries(effects: Effect[]): string[] {
  return [...new Set(effects.map(summarise))].sort();
}

export function listed(summary: string): string[] {
  return summary.split(", ").filter(Boolean).sort();
}
