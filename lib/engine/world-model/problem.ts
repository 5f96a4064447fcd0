import { z } from "zod";

export type Path = readonly (string | number)[];

export const problemSchema = z.object({
  severity: z.enum(["error", "warning"]),
  check: z.enum([
    "syntax",
    "schema",
    "duplicate_id",
    "condition",
    "examples",
    "conflict",
    "reference",
    "migration",
    "approvers",
  ]),
  message: z.string(),
  /** From 1. Absent when the fault lies in something that the document lacks. */
  line: z.number().optional(),
  column: z.number().optional(),
});
export type Problem = z.infer<typeof problemSchema>;

/** A problem that is yet to be given its line. */
export interface Fault extends Pick<Problem, "severity" | "check" | "message"> {
  path?: Path | undefined;
  /** Within the text at `path`. */
  offset?: number | undefined;
}

const faultOf =
  (severity: Fault["severity"]) =>
  (check: Fault["check"], path: Path | undefined, message: string): Fault => ({
    severity,
    check,
    path,
    message,
  });
export const error = faultOf("error");
export const warning = faultOf("warning");

export const isError = ({ severity }: Pick<Problem, "severity">): boolean => severity === "error";

export function describeProblem({ line, message }: Problem): string {
  return line === undefined ? message : `Line ${line}: ${message}`;
}

const DESCRIBED = 5;

export function describeErrors(problems: readonly Problem[]): string {
  const errors = problems.filter(isError);
  const more = errors.length > DESCRIBED ? ` And ${errors.length - DESCRIBED} more.` : "";
  return errors.slice(0, DESCRIBED).map(describeProblem).join(" ") + more;
}

export class WorldModelError extends Error {
  override readonly name = "WorldModelError";

  constructor(
    message: string,
    options?: ErrorOptions,
    readonly problems: readonly Problem[] = [],
  ) {
    super(message, options);
  }
}

export function invalidModel(problems: readonly Problem[]): WorldModelError {
  const faults = problems
    .filter(isError)
    .slice(0, DESCRIBED)
    .map(({ message, line }) => message.replace(/\.$/, "") + (line === undefined ? "" : ` at line ${line}`));
  return new WorldModelError(`The world model is not valid: ${faults.join("; ")}`, {}, problems);
}
