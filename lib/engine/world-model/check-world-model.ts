import { checkApprovers } from "./checks/approvers";
import { checkConsistency } from "./checks/consistency";
import { checkExamples } from "./checks/examples";
import type { Surroundings } from "./checks/installation";
import { checkReferences } from "./checks/references";
import { inspectDocument } from "./document";
import { MODEL_LIMITS } from "./limits";
import { isError, type Problem } from "./problem";
import { loadWorldModel, type WorldModel } from "./world-model";

export interface CheckedModel {
  /** Present when it compiles, even if other checks fail. */
  model?: WorldModel | undefined;
  valid: boolean;
  /** Errors first, then by line. */
  problems: Problem[];
  statesVersion: boolean;
}

/** All that a model must pass to come into force. One that is stored only has to load. */
export function checkWorldModel(yaml: string, surroundings: Surroundings): CheckedModel {
  const reading = inspectDocument(yaml);
  const { model, problems: loading } = loadWorldModel(reading);
  const faults = model
    ? [
        ...checkExamples(model, surroundings.now),
        ...checkConsistency(model, surroundings.now),
        ...checkReferences(model, surroundings),
        ...checkApprovers(model, surroundings),
      ]
    : [];
  const problems = [...loading, ...faults.map((fault) => reading.locate(fault))]
    .sort((a, b) => Number(isError(b)) - Number(isError(a)) || (a.line ?? 0) - (b.line ?? 0))
    .slice(0, MODEL_LIMITS.listedProblems);
  return { model, valid: !problems.some(isError), problems, statesVersion: reading.statesVersion };
}
