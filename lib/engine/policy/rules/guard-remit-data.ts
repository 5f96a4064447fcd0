import type { Findings } from "../findings";
import { GuardedPaths } from "../matching/guarded-paths";
import { OVERLAP, overlap } from "../matching/overlap";
import { literalReach } from "../matching/path-shape";
import { thisWould, type Situation } from "../situation";
import { guardrail } from "./guardrail";

const REMIT_DATA = guardrail("remit_data");

/** Where the server keeps its data, and a client its key, unless they are told otherwise. */
const DEFAULT_FOLDERS = new GuardedPaths([
  "~/{.local/share,.config,Library/Application Support,Library/Preferences}/remit",
  "/{etc,private/etc,var/lib,Library/Application Support}/remit",
]);

/** Remit's database, keys and checkpoints can be neither read nor changed. */
export function guardRemitData(situation: Situation, findings: Findings): void {
  if (situation.files.length === 0) return;
  const dataDir = situation.input.facts.remit?.dataDir.replace(/(?<=.)\/$/, "");
  const folder = dataDir === undefined ? undefined : literalReach(dataDir.toLowerCase());
  for (const { effect, names } of situation.files) {
    const touchesFolder = folder && names.some(({ reach }) => overlap(folder, reach) > OVERLAP.possible);
    if (!touchesFolder && !DEFAULT_FOLDERS.touchedBy(names)) continue;
    findings.add(REMIT_DATA, () => ({
      message: `${thisWould(effect, situation)}, which reaches Remit's own data and keys.`,
      suggestion: "Name only the files that the task needs, and leave Remit's folder out.",
    }));
  }
}

/** A change to the watched file would be a change to the agent's own permissions. */
export function guardPolicyFiles(situation: Situation, findings: Findings): void {
  for (const path of situation.input.facts.remit?.policyPaths ?? []) {
    const guarded = literalReach(path.toLowerCase());
    for (const { effect, names } of situation.files) {
      if (effect.access === "read" || names.every(({ reach }) => overlap(guarded, reach) <= OVERLAP.possible))
        continue;
      findings.add(REMIT_DATA, () => ({
        message: `${thisWould(effect, situation)}, which reaches the file that Remit keeps its world model in.`,
        suggestion: "Propose the change through Remit's API, or ask the user to.",
      }));
    }
  }
}
