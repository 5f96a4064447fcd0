import { z } from "zod";
import { isMembers, parseOrUndefined } from "../../engine/gateway/loose";
import { hasTooManyParts } from "../../engine/replay/json-parts";
import { REPLAY_LIMITS } from "../../engine/replay/limits";
import { spanSchema, type Span } from "../../engine/replay/span";
import { RemitError } from "../../platform/errors";
import { pacer } from "../../platform/pace";
import { redactValue } from "../../platform/redaction/redact";
import { linesOf } from "../../platform/text-lines";
import type { Services } from "../services";
import { parseInput } from "../use-case/parse-input";
import { cleanName } from "./clean-span";
import { prepareSpan } from "./prepare-span";
import { aboutSchema, type About } from "./runs";
import type { CleanSpan } from "./stored-span";

const VERSION = 1;

const openingSchema = aboutSchema.extend({
  version: z.literal(VERSION, `must be ${VERSION}, the only one that this release reads`),
});
const closingSchema = z.object({ spans: z.int() });

/** Remit's JSON Lines: the run, a line for each span, and their count, by which a file that was cut short shows. */
export async function* writeRunFile(about: About, pages: AsyncIterable<Span[]>): AsyncGenerator<string> {
  const line = (members: object): string => `${JSON.stringify(members)}\n`;
  let spans = 0;
  yield line({ type: "run", version: VERSION, ...about });
  for await (const page of pages) {
    spans += page.length;
    yield page.map((span) => line({ type: "span", ...span })).join("");
  }
  yield line({ type: "end", spans });
}

const fault = (message: string): RemitError => new RemitError("invalid_input", message);

const badLine = (line: number, cause: string): RemitError =>
  new RemitError("invalid_input", `Line ${line}: ${cause} Nothing was imported.`, { line });

/** Many languages write `null` for what they leave out. The parser's own message might quote a secret. */
function parseLine(text: string): Record<string, unknown> {
  if (hasTooManyParts(text)) throw fault(`It holds more than ${REPLAY_LIMITS.traceParts} values.`);
  const value = parseOrUndefined(text);
  if (!isMembers(value)) throw fault("It is not a JSON object. Each line must be one whole record.");
  return Object.fromEntries(Object.entries(value).filter(([, member]) => member !== null));
}

/** The whole file, checked and redacted, or the first fault with its line. Of a span given twice, the first stands. */
export async function readRunFile(
  services: Services,
  bytes: Buffer,
): Promise<{ about: About; spans: CleanSpan[] }> {
  const spans = new Map<string, CleanSpan>();
  let about: About | undefined;
  let [given, lastLine, ended] = [0, 1, false];

  async function take(record: Record<string, unknown>): Promise<void> {
    if (ended) throw fault("It follows the end of the run. A file holds one run.");
    if (!about) {
      if (record.type !== "run")
        throw fault('It must have "type": "run", as an export in the jsonl format begins.');
      const { name, task, workspace, home } = parseInput(openingSchema, record);
      about = parseInput(aboutSchema, { name: cleanName(name), ...redactValue({ task, workspace, home }) });
    } else if (record.type === "span") {
      if (++given > REPLAY_LIMITS.spansPerRun)
        throw fault(`A run holds at most ${REPLAY_LIMITS.spansPerRun} spans.`);
      const span = await prepareSpan(services, parseInput(spanSchema, record));
      if (!spans.has(span.key)) spans.set(span.key, span);
    } else if (record.type === "end") {
      const { spans: stated } = parseInput(closingSchema, record);
      if (stated !== given && stated !== spans.size)
        throw fault(`It counts ${stated} spans, but the file has ${given}.`);
      ended = true;
    } else throw fault('type must be "span" or "end".');
  }

  const pace = pacer();
  for await (const { number, text } of linesOf([bytes], badLine)) {
    lastLine = number;
    try {
      await take(parseLine(text));
    } catch (error) {
      throw error instanceof RemitError ? badLine(number, error.message) : error;
    }
    await pace();
  }
  if (!about) throw badLine(lastLine, "The file is empty.");
  if (!ended)
    throw badLine(lastLine, 'The file stops here, without its line of "type": "end". It was cut short.');
  return { about, spans: [...spans.values()] };
}
