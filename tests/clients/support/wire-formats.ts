// Each provider's API, as far as a scripted model needs it. `read` gives the tools on offer and the conversation, as
// `{ said }` for text from the user's side and `{ result }` for a tool's. `write` gives the server-sent events of one
// answer: `{ text }`, or `{ name, input }` for a tool call, whose input is a string when the tool takes free text.
import { randomUUID } from "node:crypto";

const newId = (prefix) => `${prefix}_${randomUUID().replaceAll("-", "")}`;
const named = (type, fields = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
const unnamed = (data) => `data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`;
const blocksOf = (content) => (typeof content === "string" ? [{ text: content }] : (content ?? []));
const textOf = (content) =>
  blocksOf(content)
    // Codex hands a subagent its task as `encrypted_content`, which is whatever the model wrote.
    .map((block) => block.text ?? block.encrypted_content ?? "")
    .join("\n");

const anthropicMessages = {
  route: /^\/v1\/messages$/,
  read: ({ tools = [], messages }) => ({
    tools,
    turns: messages
      .filter(({ role }) => role !== "assistant")
      .flatMap(({ content }) => blocksOf(content))
      .map((block) =>
        block.type === "tool_result" ? { result: textOf(block.content) } : { said: block.text ?? "" },
      ),
  }),
  write({ text, name, input }, { model }) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [block, delta] = name
      ? [
          { type: "tool_use", id: newId("toolu"), name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text },
        ];
    return [
      named("message_start", {
        message: { id: newId("msg"), type: "message", role: "assistant", model, content: [], usage },
      }),
      named("content_block_start", { index: 0, content_block: block }),
      named("content_block_delta", { index: 0, delta }),
      named("content_block_stop", { index: 0 }),
      named("message_delta", { delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage }),
      named("message_stop"),
    ];
  },
};

const openAiResponses = {
  route: /^\/v1\/responses$/,
  read: ({ tools = [], input }) => ({
    tools: [...tools, ...input.flatMap((item) => (item.type === "additional_tools" ? item.tools : []))],
    turns: input.flatMap((item) => {
      if (item.type?.endsWith("_output")) return [{ result: textOf(item.output) }];
      return item.role === "user" || item.type === "agent_message" ? [{ said: textOf(item.content) }] : [];
    }),
  }),
  write({ text, name, namespace, input }) {
    const id = newId("resp");
    const call = { id: newId("fc"), call_id: newId("call"), name, namespace };
    const item = !name
      ? { type: "message", id: newId("msg"), role: "assistant", content: [{ type: "output_text", text }] }
      : typeof input === "string"
        ? { type: "custom_tool_call", ...call, input }
        : { type: "function_call", ...call, arguments: JSON.stringify(input) };
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
    return [
      named("response.created", { response: { id, status: "in_progress", output: [] } }),
      named("response.output_item.added", { output_index: 0, item }),
      named("response.output_item.done", { output_index: 0, item }),
      named("response.completed", { response: { id, status: "completed", output: [item], usage } }),
    ];
  },
};

const chatCompletions = {
  route: /^\/v1\/chat\/completions$/,
  read: ({ tools = [], messages }) => ({
    tools: tools.map((tool) => tool.function ?? tool.custom),
    turns: messages.flatMap(({ role, content }) => {
      if (role === "tool") return [{ result: textOf(content) }];
      return role === "user" ? [{ said: textOf(content) }] : [];
    }),
  }),
  write({ text, name, input }, { model }) {
    const chunk = { id: newId("chatcmpl"), object: "chat.completion.chunk", created: 1, model };
    const call = { type: "function", function: { name, arguments: JSON.stringify(input) } };
    const delta = name ? { tool_calls: [{ index: 0, id: newId("call"), ...call }] } : { content: text };
    return [
      unnamed({ ...chunk, choices: [{ index: 0, delta: { role: "assistant", ...delta } }] }),
      unnamed({
        ...chunk,
        choices: [{ index: 0, delta: {}, finish_reason: name ? "tool_calls" : "stop" }],
        usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
      }),
      unnamed("[DONE]"),
    ];
  },
};

const gemini = {
  route: /^\/v1beta\/models\/[^/]+:streamGenerateContent$/,
  read: ({ tools = [], contents }) => ({
    tools: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations),
    turns: contents
      .filter(({ role }) => role === "user")
      .flatMap(({ parts }) => parts)
      .map(({ functionResponse, text = "" }) =>
        functionResponse ? { result: Object.values(functionResponse.response).join("\n") } : { said: text },
      ),
  }),
  write: ({ text, name, input }) => [
    unnamed({
      candidates: [
        {
          content: { role: "model", parts: [name ? { functionCall: { name, args: input } } : { text }] },
          finishReason: "STOP",
        },
      ],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    }),
  ],
};

export const WIRE_FORMATS = [anthropicMessages, openAiResponses, chatCompletions, gemini];
