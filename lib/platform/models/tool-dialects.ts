// A conversation with tools, in the form of each provider's API.
import { z } from "zod";
import { findJson } from "./find-json";
import type { Provider } from "./model-settings";

/** Anthropic's API requires a ceiling. */
const MAX_TURN_TOKENS = 8192;

const toolCallSchema = z.object({
  name: z.string(),
  input: z.record(z.string(), z.unknown()),
  /** Once it has been proposed as an action. */
  actionId: z.string().optional(),
  result: z.object({ ok: z.boolean(), text: z.string() }).optional(),
});
export type ToolCall = z.infer<typeof toolCallSchema>;

/** What the model said, and what it was told in return: the results of its calls, or else `reply`. */
export const turnSchema = z.object({
  text: z.string(),
  calls: z.array(toolCallSchema),
  reply: z.string().optional(),
});
export type Turn = z.infer<typeof turnSchema>;

export interface Conversation {
  instructions: string;
  opening: string;
  tools: readonly { name: string; description: string; parameters: object }[];
  turns: readonly Turn[];
}

interface ToolDialect {
  body(conversation: Conversation): Record<string, unknown>;
  turn: z.ZodType<Turn>;
}

/** Remit's own, so that a conversation can move from one provider to another. */
const idOf = (turn: number, call: number): string => `call_${turn}_${call}`;

const exchangeOf = ({ text, reply }: Turn): object[] => [
  { role: "assistant", content: text.trim() || "(nothing)" },
  { role: "user", content: reply },
];

function openAiMessages(turn: Turn, number: number): object[] {
  if (turn.calls.length === 0) return exchangeOf(turn);
  const calls = turn.calls.map((call, index) => ({ ...call, id: idOf(number, index) }));
  const asked = calls.map(({ id, name, input }) => ({
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));
  return [
    { role: "assistant", content: turn.text, tool_calls: asked },
    ...calls.map(({ id, result }) => ({ role: "tool", tool_call_id: id, content: result?.text })),
  ];
}

function anthropicMessages(turn: Turn, number: number): object[] {
  if (turn.calls.length === 0) return exchangeOf(turn);
  const said = turn.text.trim() ? [{ type: "text", text: turn.text }] : [];
  const asked = turn.calls.map(({ name, input }, index) => ({
    type: "tool_use",
    id: idOf(number, index),
    name,
    input,
  }));
  const results = turn.calls.map(({ result }, index) => ({
    type: "tool_result",
    tool_use_id: idOf(number, index),
    content: result?.text,
    is_error: !result?.ok,
  }));
  return [
    { role: "assistant", content: [...said, ...asked] },
    { role: "user", content: results },
  ];
}

/** Arguments that are no object count as none, and the tool then says what it lacks. */
const argumentsSchema = z.preprocess(
  (given) => (typeof given === "string" ? findJson(given) : given),
  toolCallSchema.shape.input.catch({}),
);

const openAiMessageSchema = z.object({
  content: z.string().nullish(),
  tool_calls: z
    .array(z.object({ function: z.object({ name: z.string(), arguments: argumentsSchema }) }))
    .nullish(),
});

export const TOOL_DIALECTS: Record<Provider, ToolDialect> = {
  openai: {
    body: ({ instructions, opening, tools, turns }) => ({
      messages: [
        { role: "system", content: instructions },
        { role: "user", content: opening },
        ...turns.flatMap(openAiMessages),
      ],
      tools: tools.map((tool) => ({ type: "function", function: tool })),
    }),
    turn: z
      .object({ choices: z.tuple([z.object({ message: openAiMessageSchema })], z.unknown()) })
      .transform(({ choices: [{ message }] }) => ({
        text: message.content ?? "",
        calls: (message.tool_calls ?? []).map((call) => ({
          name: call.function.name,
          input: call.function.arguments,
        })),
      })),
  },
  anthropic: {
    body: ({ instructions, opening, tools, turns }) => ({
      max_tokens: MAX_TURN_TOKENS,
      system: instructions,
      messages: [{ role: "user", content: opening }, ...turns.flatMap(anthropicMessages)],
      tools: tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })),
    }),
    turn: z
      .object({
        content: z.array(
          z.object({
            type: z.string(),
            text: z.string().default(""),
            name: z.string().default(""),
            input: argumentsSchema.default({}),
          }),
        ),
      })
      .transform(({ content }) => ({
        text: content.map(({ text }) => text).join(""),
        calls: content.filter(({ type }) => type === "tool_use").map(({ name, input }) => ({ name, input })),
      })),
  },
};
