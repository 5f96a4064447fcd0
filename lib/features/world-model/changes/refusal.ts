import { describeErrors, isError, type Problem } from "../../../engine/world-model/problem";
import { RemitError, type ErrorCode } from "../../../platform/errors";

/** A fault in the request itself comes before a clash with the model. */
const CODES: [Problem["check"][], ErrorCode][] = [
  [["syntax", "schema", "condition", "examples"], "invalid_model"],
  [["duplicate_id"], "already_exists"],
  [["migration"], "migration_required"],
  [["conflict"], "conflicting_invariant"],
  [["approvers"], "would_lock_out"],
];

/** Lines are those of the whole model, so they are given only to someone who sent one. */
export function refusalFor(all: readonly Problem[], withLines: boolean): RemitError {
  const problems = all
    .filter(isError)
    .map(({ line, column, ...problem }) => (withLines ? { ...problem, line, column } : problem));
  const [, code = "invalid_model"] =
    CODES.find(([checks]) => problems.some(({ check }) => checks.includes(check))) ?? [];
  return new RemitError(code, describeErrors(problems), { problems });
}

export function staleBase(base: string, current: string): RemitError {
  const message = `This is based on version ${base}, but ${current} is now in force. Start again from that.`;
  return new RemitError("stale_base", message, { baseVersion: base, currentVersion: current });
}
