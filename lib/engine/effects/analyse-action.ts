import type { Action } from "../action";
import { analyseApiCall } from "./actions/api-call";
import { analysePatch } from "./actions/file-patch";
import { touchNamedFile } from "./actions/named-file";
import type { Effect, FileEffect, Place } from "./effect";
import { EffectList } from "./effect-list";
import { analyseMcpCall } from "./mcp/analyse-mcp-call";
import { normalise, placedPath } from "./paths";
import { analyseCommand } from "./shell/analyse-command";
import { LimitExceeded } from "./shell/limits";
import { noteLoss } from "./untracked-files";

const WEB_SEARCH = /^(?:google_)?web_?search$/i;

/**
 * What the action would do. Pure, and never throws: where analysis has to stop, the effects found so far are
 * followed by an `unreadable` one that says why.
 */
export function analyseAction(action: Action, place: Place): Effect[] {
  const effects = new EffectList();
  try {
    collectEffects(action, place, effects);
    return effects.toArray();
  } catch (error) {
    const detail = error instanceof LimitExceeded ? error.message : "do something that could not be analysed";
    return [...effects.toArray(), { kind: "unknown", cause: "unreadable", detail }];
  }
}

function collectEffects(action: Action, place: Place, effects: EffectList): void {
  switch (action.type) {
    case "command_execution":
      return analyseCommand(action.parameters, place, effects);
    case "file_read":
      return touchNamedFile(effects, "read", placedPath(action.parameters.path, place));
    case "file_write":
      return touchNamedFile(effects, "write", placedPath(action.parameters.path, place));
    case "file_delete":
      noteLoss(effects, normalise(placedPath(action.parameters.path, place)), place);
      return touchNamedFile(effects, "delete", placedPath(action.parameters.path, place));
    case "file_patch":
      return analysePatch(action.parameters, place, effects);
    case "api_call":
      return analyseApiCall(action.parameters, effects);
    case "mcp_call":
      return void analyseMcpCall(action, place, effects);
    case "other":
      if (typeof action.parameters.tool === "string" && WEB_SEARCH.test(action.parameters.tool))
        effects.add({ kind: "network", access: "read", host: "a search engine" });
      return effects.unknown("opaque", "use a tool whose effects are not known");
  }
}

const isFile = (effect: Effect): effect is FileEffect => effect.kind === "file";

/**
 * The same action where other names count as production, or tools are mapped otherwise. The files that were known
 * stay, as their links have been resolved.
 */
export function placeAgain(action: Action, effects: readonly Effect[], place: Place): Effect[] {
  const [known, fresh] = [effects.filter(isFile), analyseAction(action, place)];
  if (action.type !== "mcp_call") return [...known, ...fresh.filter((effect) => !isFile(effect))];
  const resolved = ({ path, access }: FileEffect): Effect | undefined =>
    known.find((file) => (file.linkedFrom ?? file.path) === path && file.access === access);
  return fresh.map((effect) => (isFile(effect) && resolved(effect)) || effect);
}
