import type { Api } from "./apis";
import { itemsOf, membersOf, textOf, type Members } from "./loose";

export interface ToolTurn {
  kind: "tool";
  id: string;
  /** Undefined for a result whose call is not in the request. */
  name: string | undefined;
  input: unknown;
  /** Undefined until the result has come. An empty one is "". */
  output?: unknown;
  /** Where the format can say so. */
  isError?: boolean | undefined;
  /** Calls that the model made together share it. */
  round: number;
}

/** What the user's side wrote, other than a tool's result. */
export interface SaidTurn {
  kind: "said";
  content: unknown;
}

export type Turn = ToolTurn | SaidTurn;

/** Claude Code's notes to its model, which no person typed. */
export const REMINDER = "<system-reminder>";

const isReminder = (text: unknown): boolean => textOf(text)?.trimStart().startsWith(REMINDER) ?? false;

class History {
  readonly turns: Turn[] = [];
  /** By id, oldest first: Gemini may give none, and then the name stands in. */
  private readonly awaited = new Map<string, { calls: ToolTurn[]; answered: number }>();
  private round = 0;

  said(content: unknown): void {
    const texts = Array.isArray(content) ? content.map((part) => membersOf(part).text) : [content];
    if (!texts.every(isReminder)) this.turns.push({ kind: "said", content });
  }

  call(id: unknown, name: unknown, input: unknown): void {
    const turn: ToolTurn = {
      kind: "tool",
      id: textOf(id) ?? "",
      name: textOf(name),
      input,
      round: this.round,
    };
    this.turns.push(turn);
    const same = this.awaited.get(turn.id);
    if (same) same.calls.push(turn);
    else this.awaited.set(turn.id, { calls: [turn], answered: 0 });
  }

  result(id: unknown, output: unknown, isError?: boolean): void {
    const key = textOf(id) ?? "";
    const same = this.awaited.get(key);
    const turn = same?.calls[same.answered];
    const outcome = { output: output ?? "", isError };
    if (same && turn) {
      same.answered++;
      Object.assign(turn, outcome);
      this.round = turn.round + 1;
    } else
      this.turns.push({
        kind: "tool",
        id: key,
        name: undefined,
        input: undefined,
        round: this.round,
        ...outcome,
      });
  }
}

function readChat(history: History, body: Members): void {
  for (const message of itemsOf(body.messages)) {
    if (message.role === "user") history.said(message.content);
    else if (message.role === "tool") history.result(message.tool_call_id, message.content);
    else if (message.role === "function") history.result(message.name, message.content);
    const legacy = membersOf(message.function_call);
    if (legacy.name) history.call(legacy.name, legacy.name, legacy.arguments);
    for (const call of itemsOf(message.tool_calls)) {
      const tool = membersOf(call.function ?? call.custom);
      history.call(call.id, tool.name, tool.arguments ?? tool.input);
    }
  }
}

function readResponses(history: History, body: Members): void {
  if (typeof body.input === "string") history.said(body.input);
  for (const item of itemsOf(body.input)) {
    const type = textOf(item.type) ?? "";
    if (item.role === "user") history.said(item.content);
    else if (type.endsWith("_call_output"))
      history.result(item.call_id ?? item.id, item.output, item.status === "failed" || undefined);
    else if (type.endsWith("_call") && "call_id" in item) {
      const input = item.arguments ?? item.input ?? item.action ?? item.actions ?? item.operation;
      history.call(item.call_id, item.name ?? type, input);
    }
  }
}

function readMessages(history: History, body: Members): void {
  for (const { role, content } of itemsOf(body.messages)) {
    if (role === "user" && typeof content === "string") history.said(content);
    for (const block of itemsOf(content)) {
      if (block.type === "tool_use") history.call(block.id, block.name, block.input);
      else if (block.type === "tool_result")
        history.result(
          block.tool_use_id,
          block.content,
          typeof block.is_error === "boolean" ? block.is_error : undefined,
        );
      else if (role === "user") history.said(block.text ?? block.source);
    }
  }
}

function readGemini(history: History, body: Members): void {
  for (const { role, parts } of itemsOf(body.contents)) {
    for (const part of itemsOf(parts)) {
      const call = membersOf(part.functionCall ?? part.function_call);
      const answer = membersOf(part.functionResponse ?? part.function_response);
      const response = membersOf(answer.response);
      // By name, since a client may give a result an id that the model's call did not have.
      if (call.name) history.call(call.name, call.name, call.args);
      else if (answer.name)
        history.result(answer.name, Object.values(response), "error" in response || undefined);
      else if (role !== "model") history.said(part.text ?? part);
    }
  }
}

const READERS = { chat: readChat, responses: readResponses, messages: readMessages, gemini: readGemini };

/** The conversation that a request carries, oldest first. Tool definitions and the model's prose are not part of it. */
export function readHistory(api: Api, body: Members): Turn[] {
  const history = new History();
  READERS[api](history, body);
  return history.turns;
}
