import { canonicalJson, sha256 } from "../hashing";
import { newSalt } from "../ids";

export const ENVELOPE_VERSION = 1;

export interface NewEvent {
  type: string;
  actorId: string;
  intentId: string | null;
  /** Who decided what, by which rule. It stays for ever, so it holds nothing that anyone typed. */
  facts: object;
  /** What people and agents wrote, already redacted. The chain holds only its salted hash. */
  content?: object | undefined;
  /** It is frequent, and changes nothing about the installation, so only its intent's listeners hear of it. */
  routine?: true | undefined;
}

export interface Envelope {
  v: number;
  seq: number;
  time: string;
  type: string;
  actorId: string;
  intentId: string | null;
  payloadHash: string;
  prevHash: string;
}

/** An event as it is stored: `payload` and `content` are canonical JSON. */
export interface StoredEvent extends Envelope {
  hash: string;
  payload: string;
  content: string | null;
  salt: string | null;
}

/** A place in the chain. */
export interface Link {
  seq: number;
  time: string;
  hash: string;
}

export const GENESIS: Link = { seq: 0, time: "", hash: "0".repeat(64) };

/** The members are in RFC 8785 order and all are strings, integers or null, so this is the canonical form. */
export function hashEnvelope({
  actorId,
  intentId,
  payloadHash,
  prevHash,
  seq,
  time,
  type,
  v,
}: Envelope): string {
  return sha256(JSON.stringify({ actorId, intentId, payloadHash, prevHash, seq, time, type, v }));
}

export function hashContent(salt: string, content: string): string {
  return sha256(salt + content);
}

/** Time never goes backwards along the chain, so that a period is one range of `seq`. */
export function chainEvent(previous: Link, event: NewEvent, now: string): StoredEvent {
  const content = event.content ? canonicalJson(event.content) : null;
  const salt = content === null ? null : newSalt();
  const contentHash = content === null || salt === null ? undefined : hashContent(salt, content);
  const payload = canonicalJson({ contentHash, ...event.facts });
  const envelope: Envelope = {
    v: ENVELOPE_VERSION,
    seq: previous.seq + 1,
    time: now > previous.time ? now : previous.time,
    type: event.type,
    actorId: event.actorId,
    intentId: event.intentId,
    payloadHash: sha256(payload),
    prevHash: previous.hash,
  };
  return { hash: hashEnvelope(envelope), payload, content, salt, ...envelope };
}
