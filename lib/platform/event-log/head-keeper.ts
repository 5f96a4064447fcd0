import type { Db } from "../database/client";
import type { Keys } from "../keys";
import { GENESIS, type Link, type NewEvent } from "./envelope";
import { hasValidSignature, readHead, signHead, writeHead, type SignedHead } from "./signed-head";

export const TAMPERING_EVENT = "log.tampering_detected";

/**
 * Reads and signs the chain's head. A head that is missing, forged or older than one already seen must not
 * be laundered by the next signature, so the finding goes into the chain, where it fails verification for good.
 */
export class HeadKeeper {
  private trusted: SignedHead | undefined;

  constructor(private readonly keys: Pick<Keys, "signing" | "verifying">) {}

  async read(db: Db): Promise<{ head: Link; finding?: NewEvent }> {
    const stored = await readHead(db);
    if (stored && this.isTrusted(stored)) return { head: stored };

    const last = await db.event.findFirst({ orderBy: { seq: "desc" } });
    const tail = last ? { seq: Number(last.seq), time: last.time, hash: last.hash } : GENESIS;
    const cause = this.faultOf(stored, tail);
    if (!cause) return { head: stored ?? GENESIS };
    return {
      head: tail,
      finding: { type: TAMPERING_EVENT, actorId: "system", intentId: null, facts: { cause } },
    };
  }

  /** Call the result once the transaction has committed. */
  async write(db: Db, link: Link): Promise<() => void> {
    const head = signHead(link, this.keys.signing);
    await writeHead(db, head);
    return () => (this.trusted = head);
  }

  private isTrusted(head: SignedHead): boolean {
    const { trusted } = this;
    return trusted?.seq === head.seq && trusted.hash === head.hash && trusted.time === head.time;
  }

  private faultOf(stored: SignedHead | undefined, tail: Link): string | undefined {
    if (!stored) return tail.seq > 0 || this.trusted ? "the signed head was removed" : undefined;
    if (!hasValidSignature(stored, this.keys.verifying)) return "the head's signature did not match";
    if (stored.seq < (this.trusted?.seq ?? 0)) return "the log was set back to an earlier head";
    if (stored.seq !== tail.seq || stored.hash !== tail.hash) return "the log did not end at its signed head";
    return undefined;
  }
}
