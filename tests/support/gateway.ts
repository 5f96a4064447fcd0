// Requests in each provider's format, and a way to send them through the gateway.

export const APIS = ["chat", "responses", "messages", "gemini"];
export const MODELS = {
  chat: "gpt-4o-mini",
  responses: "gpt-4o-mini",
  messages: "claude-sonnet-4-5",
  gemini: "gemini-2.5-pro",
};
export const BLOCK_STATUS = { chat: 400, responses: 400, messages: 402, gemini: 400 };

/** A finished tool call. Among a request's `calls`, a string is something that the user said. */
export const ran = (command, output = "1 passing", failed = false) => ({ command, output, failed });
export const repeated = (times, calls = [ran("npm test")]) =>
  Array.from({ length: times }, () => calls).flat();

const withStatus = ({ output, failed }) => (failed ? `Exit code 1\n${output}` : output);

const FORMATS = {
  chat: {
    said: (content) => [{ role: "user", content }],
    ran: (call, id) => [
      {
        role: "assistant",
        tool_calls: [
          {
            id,
            type: "function",
            function: { name: "run", arguments: JSON.stringify({ command: call.command }) },
          },
        ],
      },
      { role: "tool", tool_call_id: id, content: withStatus(call) },
    ],
    body: (messages, max_tokens) => ({ messages, max_tokens }),
  },
  responses: {
    said: (text) => [{ role: "user", content: [{ type: "input_text", text }] }],
    ran: (call, call_id) => [
      { type: "function_call", call_id, name: "run", arguments: JSON.stringify({ command: call.command }) },
      { type: "function_call_output", call_id, output: withStatus(call) },
    ],
    body: (input, max_output_tokens) => ({ input, max_output_tokens }),
  },
  messages: {
    said: (text) => [{ role: "user", content: [{ type: "text", text }] }],
    ran: ({ command, output, failed }, id) => [
      { role: "assistant", content: [{ type: "tool_use", id, name: "run", input: { command } }] },
      {
        role: "user",
        content: [{ type: "tool_result", tool_use_id: id, content: output, is_error: failed }],
      },
    ],
    body: (messages, max_tokens = 256) => ({ messages, max_tokens }),
  },
  gemini: {
    said: (text) => [{ role: "user", parts: [{ text }] }],
    ran: ({ command, output, failed }) => [
      { role: "model", parts: [{ functionCall: { name: "run", args: { command } } }] },
      {
        role: "user",
        parts: [{ functionResponse: { name: "run", response: { [failed ? "error" : "output"]: output } } }],
      },
    ],
    body: (contents, maxOutputTokens) => ({ contents, generationConfig: { maxOutputTokens } }),
  },
};

/** Without a prompt, each differs from every other. */
export function bodyFor(
  api,
  { prompt = crypto.randomUUID(), calls = [], ceiling, model = MODELS[api], stream, more } = {},
) {
  const format = FORMATS[api];
  const turns = [prompt, ...calls].flatMap((turn, index) =>
    typeof turn === "string" ? format.said(turn) : format.ran(turn, `call_${index}`),
  );
  return { ...(api !== "gemini" && { model, stream }), ...format.body(turns, ceiling), ...more };
}

export function pathFor(api, { model = MODELS[api], stream } = {}) {
  const paths = { chat: "/v1/chat/completions", responses: "/v1/responses", messages: "/v1/messages" };
  return (
    paths[api] ?? `/v1beta/models/${model}:${stream ? "streamGenerateContent?alt=sse" : "generateContent"}`
  );
}

export function keyHeaderFor(api, key) {
  return (
    { messages: { "x-api-key": key }, gemini: { "x-goog-api-key": key } }[api] ?? {
      authorization: `Bearer ${key}`,
    }
  );
}

/** Resolves once the answer's headers have come. */
export function sendThrough({ url, agent }, api, options = {}) {
  const {
    session,
    signal,
    headers,
    key = agent.secret,
    body = JSON.stringify(bodyFor(api, options)),
  } = options;
  return fetch(url + (options.path ?? pathFor(api, options)), {
    method: "POST",
    // A kept connection would be dead after a restart.
    headers: {
      connection: "close",
      ...keyHeaderFor(api, key),
      ...(session && { "x-remit-session": session }),
      ...headers,
    },
    body,
    signal,
  });
}

export async function askThrough(remit, api, options) {
  const response = await sendThrough(remit, api, options);
  const { status, headers } = response;
  const text = await response.text();
  const json = headers.get("content-type") === "application/json" ? JSON.parse(text) : undefined;
  return { status, headers, text, json, code: headers.get("x-remit-code"), message: json?.error?.message };
}
