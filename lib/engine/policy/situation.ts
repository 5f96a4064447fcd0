import type { CapabilityEffect, Effect, FileEffect, NetworkEffect, UnknownEffect } from "../effects/effect";
import { LIMITS } from "../limits";
import { isHarmlessRemitCommand } from "./capability-traits";
import { describeEffect } from "./describe-effect";
import type { JudgeInput } from "./judge-input";
import { bareHost } from "./matching/addresses";
import { territoryOf, type Territory } from "./territory";
import { touchedFile, type TouchedFile } from "./touched-file";

const HARMLESS_DEVICE = /^\/dev\/(null|zero|u?random|tty|std(in|out|err)|fd\/\d+)$/;

/** An action's effects, sorted by kind and placed, as every rule sees them. */
export interface Situation {
  input: JudgeInput;
  territory: Territory;
  /** Those given, and a `secret.read` for each secret file that is read. */
  effects: Effect[];
  files: TouchedFile[];
  calls: NetworkEffect[];
  capabilities: CapabilityEffect[];
  unknowns: UnknownEffect[];
}

const OVERLONG_PATH: UnknownEffect = {
  kind: "unknown",
  cause: "unreadable",
  detail: `use a path of more than ${LIMITS.pathChars} characters`,
};

function withinLimit(path: string): string {
  return path.length <= LIMITS.pathChars
    ? path
    : path.slice(0, path.lastIndexOf("/", LIMITS.pathChars)) || "/";
}

/** An overlong path asks, and is matched as all of a folder above it, which bounds the work and hides nothing. */
function addFile(effect: FileEffect, { files, unknowns, territory, input }: Situation): void {
  if (effect.access !== "delete" && HARMLESS_DEVICE.test(effect.path)) return;
  const path = withinLimit(effect.path);
  const linkedFrom = effect.linkedFrom && withinLimit(effect.linkedFrom);
  const isWhole = path === effect.path && linkedFrom === effect.linkedFrom;
  if (!isWhole) unknowns.push(OVERLONG_PATH);
  files.push(
    touchedFile(isWhole ? effect : { ...effect, path, linkedFrom, recursive: true }, territory, input),
  );
}

function readsSecret(file: TouchedFile, { worldModel }: JudgeInput): boolean {
  const { secrets, notSecrets } = worldModel.paths;
  return (
    file.effect.access === "read" &&
    !file.effect.undisclosed &&
    file.names.some((name) => secrets.touchedBy([name]) && !notSecrets.covers(name))
  );
}

/** Effects that were judged before already hold their `secret.read`, which must not be counted twice. */
function addSecretReads({ files, capabilities, effects, input }: Situation): void {
  const secretFiles = files.filter((file) => readsSecret(file, input));
  if (secretFiles.length === 0) return;
  const known = new Set(
    capabilities.filter(({ name }) => name === "secret.read").map(({ target }) => target),
  );
  for (const target of new Set(secretFiles.map(({ effect }) => effect.path))) {
    if (known.has(target)) continue;
    const effect: CapabilityEffect = { kind: "capability", name: "secret.read", target };
    capabilities.push(effect);
    effects.push(effect);
  }
}

export function situationOf(input: JudgeInput): Situation {
  const territory = territoryOf(input);
  const effects = [...input.effects];
  const situation: Situation = {
    input,
    territory,
    effects,
    files: [],
    calls: [],
    capabilities: [],
    unknowns: [],
  };
  for (const effect of effects) {
    switch (effect.kind) {
      case "file":
        addFile(effect, situation);
        break;
      case "network":
        situation.calls.push({ ...effect, host: bareHost(effect.host) });
        break;
      case "capability":
        if (!isHarmlessRemitCommand(effect)) situation.capabilities.push(effect);
        break;
      case "unknown":
        situation.unknowns.push(effect);
        break;
      default:
        throw new Error("an effect is of no known kind");
    }
  }
  addSecretReads(situation);
  return situation;
}

/** The start of a reason's sentence. */
export function thisWould(effect: Effect, { territory }: Situation): string {
  return `This would ${describeEffect(effect, territory.workspace)}`;
}
