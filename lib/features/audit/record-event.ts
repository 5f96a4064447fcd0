import { redactValue } from "../../platform/redaction/redact";
import type { Transaction } from "../../platform/writer/transaction";
import type { EventBody, EventType } from "./event-types";

export type EventToRecord<Type extends EventType> = {
  type: Type;
  actorId: string;
  intentId?: string | null;
  facts: EventBody<Type>["facts"];
  content?: EventBody<Type>["content"];
  routine?: true;
};

/** Writes the event in the change's own transaction. Returns its `seq`, and its content as redacted. */
export function recordEvent<Type extends EventType>(
  tx: Transaction,
  event: EventToRecord<Type>,
): { seq: number; content: EventToRecord<Type>["content"] } {
  const { type, actorId, intentId = null, facts, routine } = event;
  const saysAnything = Object.values(event.content ?? {}).some((value) => value !== undefined);
  const content = saysAnything ? redactValue(event.content) : undefined;
  return { seq: tx.append({ type, actorId, intentId, facts, content, routine }), content };
}
