import { z } from "zod";
import { diffSchema } from "../../../platform/checkpoints/checkpoints";
import { CommandError } from "../../../platform/errors";
import type { Connection } from "../../hooks/saved-connection";
import { RemitClientError } from "../../sdk/client-error";
import { apiCaller, ApiCallError, type ApiCaller } from "../api-caller";
import { forTerminal, jsonForTerminal, print } from "../output";
import { findCaller } from "./find-caller";
import { choicesInWords } from "./panel-words";

export interface Server {
  api: ApiCaller;
  url: string;
}

export interface Outcome {
  /** As the API gave it. */
  answer: object;
  /** The same for people. */
  lines: () => string[];
  /** Said after all that, and the command then exits with 1. */
  failure?: string | undefined;
}

export type Verb<Given> = (server: Server, given: Given) => Promise<Outcome>;

export type CallerFinder<Given> = (given: Given) => Promise<Connection>;

const FLAGS = new Map([
  ["agentId", "--agent"],
  ["sampleSeed", "--sample-seed"],
  ["sampleSize", "--sample-size"],
  ["timeZone", "--time-zone"],
  ...["formats", "frameworks", "from", "to"].map((name) => [name, `--${name}`] as const),
  ["deadlineHours", "--deadline-hours"],
  ["worthwhileLift", "--worthwhile"],
  ["forIntent", "--for-intent"],
  ["leaveOut", "--leave-out"],
  ["rawInput", "The request"],
  ["riskLevel", "--risk"],
  ["sessionId", "--session"],
  ["stepId", "The step"],
  ["subjectHash", "--subject-hash"],
  ...["cursor", "days", "domain", "kind", "limit", "reason", "status", "urgency", "workspace"].map(
    (name) => [name, `--${name}`] as const,
  ),
]);

/** These verbs get a record, a page, a diff, a preview, the state of the pause, or a world model and its like. */
const outlineSchema = z.union([
  z.object({ id: z.string() }),
  z.object({ items: z.array(z.object({ id: z.string() })) }),
  diffSchema,
  z.object({ restored: z.array(z.string()) }),
  z.object({ paused: z.boolean() }),
  z.object({ version: z.string(), yaml: z.string() }),
  z.object({ patch: z.string() }),
  z.object({ intentId: z.string(), hasEnded: z.boolean() }),
  z.object({ items: z.array(z.object({ path: z.string(), text: z.string() })) }),
  z.object({ faults: z.array(z.unknown()) }),
  z.object({ ramps: z.array(z.unknown()) }),
  z.object({ impact: z.object({ decision: z.string() }) }),
  z.object({ stages: z.array(z.unknown()) }),
  z.object({ statement: z.object({ planId: z.string() }) }),
  z.object({ firstDivergence: z.number().nullable() }),
  z.object({ under: z.string(), replayed: z.number() }),
  z.object({ items: z.array(z.object({ version: z.string() })) }),
]);

/** Another service at that address may answer 200 to anything, which must not pass for "approved". */
function checkingAnswers(api: ApiCaller, url: string): ApiCaller {
  return (name, input, signal) =>
    api(name, input, signal).then((answer) => {
      if (outlineSchema.safeParse(answer).success) return answer;
      throw new RemitClientError("bad_answer", `${url} answered, but not as Remit would.`);
    });
}

/** The server's sentence about bad input begins with the member at fault, which the person knows as a flag. */
function inTermsOfFlags(message: string): string {
  return choicesInWords(message.replace(/^\w+/, (member) => FLAGS.get(member) ?? member));
}

/** A failure before any answer has no status, but otherwise reads as the API's own problems do. */
function toProblem(error: CommandError): object {
  if (!(error instanceof ApiCallError)) {
    return { code: error.exitCode === 2 ? "invalid_input" : "failed", detail: error.message };
  }
  return error.problem ?? { code: error.code, status: error.status, detail: error.message };
}

export function runVerb<Given extends { json?: boolean }>(
  verb: Verb<Given>,
  given: Given,
  callerFor?: CallerFinder<Given>,
): Promise<void> {
  return report(async () => {
    const { url, key } = (await callerFor?.(given)) ?? findCaller(process.env);
    return verb({ api: checkingAnswers(apiCaller(url, key), url), url }, given);
  }, given);
}

/** Prints what `work` comes to, or why it failed, for people or as JSON. */
export async function report(work: () => Promise<Outcome>, given: { json?: boolean }): Promise<void> {
  let outcome: Outcome;
  try {
    outcome = await work();
    await print(given.json ? [jsonForTerminal(outcome.answer)] : outcome.lines());
  } catch (thrown) {
    const error = thrown instanceof RemitClientError ? new ApiCallError(thrown) : thrown;
    if (!(error instanceof CommandError)) throw error;
    if (given.json) await print([jsonForTerminal(toProblem(error))]);
    // The server's sentence may quote a name that someone else chose.
    throw new CommandError(forTerminal(inTermsOfFlags(error.message)), error.exitCode);
  }
  if (outcome.failure !== undefined) throw new CommandError(forTerminal(outcome.failure));
}
