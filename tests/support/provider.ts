// Stands in for the paid providers. Its answers follow each API's own shapes, streamed and whole.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

export const PROVIDER_KEYS = {
  openai: "real-openai-key-7Qx2",
  anthropic: "real-anthropic-key-9Zt4",
  gemini: "real-gemini-key-3Lm8",
};

/** Of the input, 600 are read from the cache. */
export const USAGE = { inputTokens: 1000, outputTokens: 200, cacheReadTokens: 600 };
export const TEXT = "Grüße, 世界";
export const CALL = { name: "run", input: { command: "npm test" } };

const ARGUMENTS = JSON.stringify(CALL.input);
const halves = (text) => [text.slice(0, 4), text.slice(4)];
const named = (type, fields) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
const unnamed = (data) => `data: ${JSON.stringify(data)}\n\n`;

function chat({ model, tools, stream_options }, id) {
  const usage = {
    prompt_tokens: 1000,
    completion_tokens: 200,
    prompt_tokens_details: { cached_tokens: 600 },
  };
  const call = { id: `call_${id}`, type: "function", function: { name: CALL.name, arguments: ARGUMENTS } };
  const finish_reason = tools ? "tool_calls" : "stop";
  const message = { role: "assistant", content: TEXT, tool_calls: tools && [call] };
  const chunk = (choices, usage = null) =>
    unnamed({ id, object: "chat.completion.chunk", model, choices, usage });
  const deltas = [
    ...halves(TEXT).map((content) => ({ role: "assistant", content })),
    ...(tools ? halves(ARGUMENTS) : []).map((part) => ({
      tool_calls: [{ ...call, index: 0, function: { name: CALL.name, arguments: part } }],
    })),
  ];
  return {
    whole: { id, object: "chat.completion", model, choices: [{ index: 0, message, finish_reason }], usage },
    events: [
      ...deltas.map((delta) => chunk([{ index: 0, delta, finish_reason: null }])),
      chunk([{ index: 0, delta: {}, finish_reason }]),
      ...(stream_options?.include_usage ? [chunk([], usage)] : []),
      "data: [DONE]\n\n",
    ],
  };
}

function responses({ model, tools }, id) {
  const usage = { input_tokens: 1000, output_tokens: 200, input_tokens_details: { cached_tokens: 600 } };
  const content = [{ type: "output_text", text: TEXT, annotations: [] }];
  const output = [
    { type: "message", id: `msg_${id}`, role: "assistant", content },
    ...(tools
      ? [{ type: "function_call", call_id: `call_${id}`, name: CALL.name, arguments: ARGUMENTS }]
      : []),
  ];
  const whole = {
    id: `resp_${id}`,
    object: "response",
    status: "completed",
    error: null,
    model,
    output,
    usage,
  };
  return {
    whole,
    events: [
      named("response.created", { response: { ...whole, status: "in_progress", output: [], usage: null } }),
      ...output.flatMap((item, output_index) =>
        ["added", "done"].map((stage) => named(`response.output_item.${stage}`, { output_index, item })),
      ),
      named("response.completed", { response: whole }),
    ],
  };
}

function messages({ model, tools }, id) {
  const usage = {
    input_tokens: 300,
    output_tokens: 200,
    cache_read_input_tokens: 600,
    cache_creation_input_tokens: 100,
  };
  const call = { type: "tool_use", id: `toolu_${id}`, ...CALL };
  const content = [{ type: "text", text: TEXT }, ...(tools ? [call] : [])];
  const stop_reason = tools ? "tool_use" : "end_turn";
  const whole = { id: `msg_${id}`, type: "message", role: "assistant", model, content, stop_reason, usage };
  const block = (index, content_block, deltas) => [
    named("content_block_start", { index, content_block }),
    ...deltas.map((delta) => named("content_block_delta", { index, delta })),
    named("content_block_stop", { index }),
  ];
  const words = halves(TEXT).map((text) => ({ type: "text_delta", text }));
  const parts = halves(ARGUMENTS).map((partial_json) => ({ type: "input_json_delta", partial_json }));
  return {
    whole,
    events: [
      named("message_start", {
        message: { ...whole, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
      }),
      ...block(0, { type: "text", text: "" }, words),
      named("ping"),
      ...(tools ? block(1, { ...call, input: {} }, parts) : []),
      named("message_delta", { delta: { stop_reason }, usage: { input_tokens: null, output_tokens: 200 } }),
      named("message_stop"),
    ],
  };
}

function gemini() {
  const usageMetadata = {
    promptTokenCount: 1000,
    candidatesTokenCount: 150,
    thoughtsTokenCount: 50,
    cachedContentTokenCount: 600,
  };
  const saying = (text, finishReason?) => [{ content: { role: "model", parts: [{ text }] }, finishReason }];
  const [first, second] = halves(TEXT);
  return {
    whole: { candidates: saying(TEXT, "STOP"), usageMetadata },
    events: [
      unnamed({ candidates: saying(first), usageMetadata: { promptTokenCount: 1000 } }),
      unnamed({ candidates: saying(second, "STOP"), usageMetadata }),
    ],
  };
}

export const ANSWERS = { chat, responses, messages, gemini };
const PATHS = {
  chat: /completions$/,
  responses: /responses(\/compact)?$/,
  messages: /messages$/,
  gemini: /enerateContent$/,
};
export const EVENT_STREAM = { "content-type": "text/event-stream" };

export function answerAsUsual(response, { url, body, id }) {
  const api = Object.keys(PATHS).find((name) => PATHS[name].test(url.split("?")[0]));
  const json = (value) =>
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value));
  if (!api) return json({ side: url });
  const { whole, events } = ANSWERS[api](body, id);
  if (!body.stream && !url.includes(":stream")) return json(whole);
  response.writeHead(200, EVENT_STREAM);
  for (const event of events) response.write(event);
  response.end();
}

/** Set `answer` to have it behave otherwise. `settings` point each of Remit's upstreams at it. */
export async function startProvider() {
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const bytes = await buffer(request);
    const body = bytes.length > 0 && !headers["content-encoding"] ? JSON.parse(bytes.toString()) : {};
    provider.seen.push({ method, url, headers, bytes, body, id: provider.seen.length });
    provider.answer(response, provider.seen.at(-1));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const provider = {
    url,
    seen: [],
    answer: answerAsUsual,
    settings: Object.fromEntries(
      Object.entries(PROVIDER_KEYS).flatMap(([name, key]) => [
        [`REMIT_UPSTREAM_${name.toUpperCase()}`, url],
        [`REMIT_UPSTREAM_${name.toUpperCase()}_KEY`, key],
      ]),
    ),
    stop: () => void server.close().closeAllConnections(),
  };
  return provider;
}
