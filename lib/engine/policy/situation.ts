import type { CapabilityEffect, Effect, NetworkEffect, UnknownEffect } from "../effects/effect";
import { isHarmlessRemitCommand } from "./capability-traits";
import { describeEffect } from "./describe-effect";
import type { JudgeInput } from "./judge-input";
import { bareHost } from "./matching/addresses";
import { type Territory, territoryOf } from "./territory";
import { type TouchedFile, touchedFile } from "./touched-file";

const HARMLESS_DEVICE = /^\/dev\/(null|zero|u?random|tty|std(in|out|err)|fd\/\d+)$/;

export interface UsedCapability {
  effect: CapabilityEffect;
  /** For `secret.read`, the file that is the secret. */
  file?: TouchedFile;
}

/** An action's effects, sorted by kind and placed, as every rule sees them. */
export interface Situation {
  input: JudgeInput;
  territory: Territory;
  /** Those given, and a `secret.read` for each secret file that is read. */
  effects: Effect[];
  files: TouchedFile[];
  calls: NetworkEffect[];
  capabilities: UsedCapability[];
  unknowns: UnknownEffect[];
}

function readsSecret(file: TouchedFile, { worldModel }: JudgeInput): boolean {
  const { secrets, notSecrets } = worldModel.paths;
  return (
    file.effect.access === "read" &&
    file.names.some((name) => secrets.touchedBy([name]) && !notSecrets.covers(name))
  );
}

/** Effects that were judged before already hold their `secret.read`, which must not be counted twice. */
function addSecretReads(situation: Situation): void {
  const secretFiles = situation.files.filter((file) => readsSecret(file, situation.input));
  if (secretFiles.length === 0) return;
  const known = new Map<string | undefined, UsedCapability>();
  for (const used of situation.capabilities) {
    if (used.effect.name === "secret.read") known.set(used.effect.target, used);
  }
  for (const file of secretFiles) {
    const target = file.effect.path;
    const used: UsedCapability = known.get(target) ?? {
      effect: { kind: "capability", name: "secret.read", target },
    };
    used.file = file;
    if (known.has(target)) continue;
    known.set(target, used);
    situation.capabilities.push(used);
    situation.effects.push(used.effect);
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
        if (effect.access !== "delete" && HARMLESS_DEVICE.test(effect.path)) break;
        situation.files.push(touchedFile(effect, territory, input));
        break;
      case "network":
        situation.calls.push({ ...effect, host: bareHost(effect.host) });
        break;
      case "capability":
        if (!isHarmlessRemitCommand(effect)) situation.capabilities.push({ effect });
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
