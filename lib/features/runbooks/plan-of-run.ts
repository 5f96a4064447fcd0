import { assertOneOwner, graphOf, StepFault } from "../../engine/plans/graph";
import type { PlanDefinition } from "../../engine/plans/plan";
import { makePlan, type Given } from "../../engine/runbooks/make-plan";
import type { Procedure, Runbook } from "../../engine/runbooks/runbook";
import { BadValues } from "../../engine/runbooks/values";
import { RemitError } from "../../platform/errors";
import { newId } from "../../platform/ids";
import { redactText } from "../../platform/redaction/redact";

function refusal(faults: BadValues["faults"]): RemitError {
  const errors = faults.map(({ name, message }) => ({
    path: name ? `parameters.${redactText(name)}` : "parameters",
    message: redactText(message),
  }));
  const sentences = errors.map(
    ({ path, message }) =>
      `${path.replace(/^parameters\./, "The parameter ").replace(/^parameters$/, "These values")} ${message}.`,
  );
  return new RemitError("invalid_input", sentences.join(" "), { errors });
}

/** The plan of a runbook, or of one of its fixes. Values that make none are `invalid_input`. */
export function planOfRun({ name, functions }: Runbook, procedure: Procedure, given: Given): PlanDefinition {
  try {
    const plan = makePlan(procedure, { name, functions, given, runId: newId() });
    try {
      assertOneOwner(plan.steps, graphOf(plan.steps), "/");
    } catch (error) {
      if (!(error instanceof StepFault)) throw error;
      throw new BadValues([
        { name: "", message: `mean that step “${plan.steps[error.position]?.id}” ${error.message}` },
      ]);
    }
    return plan;
  } catch (error) {
    throw error instanceof BadValues ? refusal(error.faults) : error;
  }
}
