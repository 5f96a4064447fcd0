import { analyseAction } from "../effects/analyse-action";
import { CAPABILITIES, isCapabilityName } from "../effects/capabilities";
import type { Effect, Place } from "../effects/effect";
import type { Permission } from "../intent/permission";
import { LIMITS } from "../limits";
import { isInProfile, scopePath } from "./locations";
import { clip, uniqueBy } from "./prose";
import { cleanText } from "./reading/clean-text";
import type { CaptureRequest } from "./reading/read-request";
import { activityOf } from "./vocabulary/verbs";

/** A program, a script or an assignment; a slash command is none. */
const STARTS_COMMAND = /^(?:[a-z][\w.-]*(?:\s|$)|[\w.~]*\/[\w.-]+\/|\.\/|[A-Z_]+=)/;
const ENGLISH = /(?:^|\s)(?:the|an?|and|but|it|this|my|please|not|don't)(?:\s|$)/i;
const QUOTED_ARGUMENT = /"[^"]*"|(?<!\w)'[^']*'/g;

interface ShellRequest {
  /** On one line, and short enough to show. */
  command: string;
  permissions: Permission[];
}

/** A request that is a shell command asks for just what that command would do. Nothing for any other request. */
export function readShellRequest({ rawInput, source, place }: CaptureRequest): ShellRequest | undefined {
  if (source !== "command") return undefined;
  const written = cleanText(rawInput).trim().replace(/^\$ /, "");
  if (!STARTS_COMMAND.test(written) || ENGLISH.test(written.replace(QUOTED_ARGUMENT, ""))) return undefined;

  const effects = analyseAction({ type: "command_execution", parameters: { command: written } }, place);
  const causes = effects.flatMap((effect) => (effect.kind === "unknown" ? effect.cause : []));
  // "rm -rf dist" and "deploy staging" both begin with a verb, but only one is a program with options.
  const isProse =
    activityOf(written.split(/\s/, 1)[0] ?? "") !== "other" &&
    (causes.length > 0 || !/ -\w|\//.test(written));
  if (isProse || causes.includes("unreadable")) return undefined;

  const command = clip(written.replace(/\s+/g, " "), LIMITS.sentenceChars - "Run ".length);
  const needed = effects.flatMap((effect) => permissionFor(effect, place) ?? []);
  const permissions = uniqueBy(needed, (permission) => JSON.stringify(permission))
    .filter(({ scope }) => scope.every((entry) => entry !== "" && entry.length <= LIMITS.pathChars))
    .slice(0, LIMITS.listItems)
    .map((permission) => ({ ...permission, quote: command }));
  return { command, permissions };
}

/** Reads are left to the profile, which knows the system's folders and the public web. */
function permissionFor(effect: Effect, place: Place): Permission | undefined {
  switch (effect.kind) {
    case "capability": {
      const { name, environment, target } = effect;
      const isEveryday = isCapabilityName(name) && CAPABILITIES[name].risk === "low";
      if (isEveryday && environment !== "production") return undefined;
      const isNamed = name === "service.control" && target !== undefined && /^[\w.@-]{1,100}$/.test(target);
      const conditions = { ...(environment && { environment }), ...(isNamed && { targets: [target] }) };
      const permission: Permission = { resource: "process", actions: ["execute"], scope: [name] };
      return environment || isNamed ? { ...permission, conditions } : permission;
    }
    case "file":
      return effect.access === "read" || isInProfile(effect.path, place)
        ? undefined
        : { resource: "filesystem", actions: [effect.access], scope: [scopePath(effect.path, place)] };
    case "network":
      return effect.access === "read" && !effect.carriesLocalData
        ? undefined
        : { resource: "network", actions: ["write"], scope: [effect.host] };
    case "unknown":
      return undefined;
  }
}
