import type { KeyObject } from "node:crypto";
import { z } from "zod";
import { sha256 } from "../hashing";
import { GENESIS, hashContent, hashEnvelope, type Link, type StoredEvent } from "./envelope";
import { TAMPERING_EVENT } from "./head-keeper";
import { hasValidSignature, type SignedHead } from "./signed-head";

export interface ChainFault {
  seq: number;
  cause: string;
}

export interface Verification {
  ok: boolean;
  /** How many events passed, counted from the first. */
  events: number;
  firstBad?: ChainFault;
}

const payloadSchema = z.object({ contentHash: z.string().optional(), cause: z.unknown().optional() });

/** Checks a whole log, from its first event to its signed head. It needs only the events and the public key. */
export async function verifyChain(
  events: AsyncIterable<StoredEvent> | Iterable<StoredEvent>,
  head: SignedHead | undefined,
  publicKey: KeyObject,
): Promise<Verification> {
  let previous: Link = GENESIS;
  for await (const event of events) {
    const cause = faultOf(event, previous);
    if (cause) return { ok: false, events: previous.seq, firstBad: { seq: previous.seq + 1, cause } };
    previous = event;
  }
  const firstBad = faultOfHead(head, previous, publicKey);
  return { ok: !firstBad, events: previous.seq, ...(firstBad && { firstBad }) };
}

function faultOf(event: StoredEvent, previous: Link): string | undefined {
  if (event.seq !== previous.seq + 1) return "It is missing.";
  if (event.prevHash !== previous.hash) return "It does not follow from the event before it.";
  if (hashEnvelope(event) !== event.hash) return "Its time, type, actor or intent was changed.";
  if (sha256(event.payload) !== event.payloadHash) return "Its facts were changed.";

  const payload = readPayload(event.payload);
  if (!payload) return "Its facts are unreadable.";
  const contentHash = event.content === null ? undefined : hashContent(event.salt ?? "", event.content);
  if (contentHash !== payload.contentHash) return "Its content was changed or removed.";
  if (event.type === TAMPERING_EVENT) return `The server found here that ${String(payload.cause)}.`;
  return undefined;
}

function readPayload(text: string): z.infer<typeof payloadSchema> | undefined {
  try {
    return payloadSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function faultOfHead(head: SignedHead | undefined, last: Link, publicKey: KeyObject): ChainFault | undefined {
  if (!head) return { seq: last.seq, cause: "The log has no signed head." };
  if (!hasValidSignature(head, publicKey))
    return { seq: head.seq, cause: "The head's signature does not match." };
  if (head.seq > last.seq) return { seq: last.seq + 1, cause: "It is missing: the log was cut short." };
  if (head.hash !== last.hash) return { seq: last.seq, cause: "The log does not end at its signed head." };
  return undefined;
}
