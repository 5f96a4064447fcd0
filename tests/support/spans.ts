export const TRACE = "5b8efff798038103d269b633813fc60c";

const idOf = (number) => number.toString(16).padStart(16, "0");

/** A span in Remit's own form. `parent` is a number too, and `at` is when it began. */
export function span(number, { parent, at = Date.now(), ms = 10, ...more } = {}) {
  const [start, end] = [at, at + ms].map((time) => new Date(time).toISOString());
  return {
    traceId: TRACE,
    spanId: idOf(number),
    parentSpanId: parent && idOf(parent),
    name: `span ${number}`,
    start,
    end,
    ...more,
  };
}

export const keyOf = (number) => `${TRACE}-${idOf(number)}`;

export const chat = (model, input, output, more = {}) => ({
  "gen_ai.operation.name": "chat",
  "gen_ai.provider.name": "openai",
  "gen_ai.request.model": model,
  "gen_ai.usage.input_tokens": input,
  "gen_ai.usage.output_tokens": output,
  ...more,
});

export const runFile = (spans, name = "A recorded run") =>
  [
    { type: "run", version: 1, name },
    ...spans.map((each) => ({ type: "span", ...each })),
    { type: "end", spans: spans.length },
  ]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join("");

export const download = (url, { secret }, path) =>
  fetch(`${url}/api/v1${path}`, { headers: { authorization: `Bearer ${secret}`, connection: "close" } });
