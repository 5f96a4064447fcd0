import { z } from "zod";
import { readEvents } from "../../platform/event-log/read-events";
import { readHead, signedHeadSchema } from "../../platform/event-log/signed-head";
import { verifyChain } from "../../platform/event-log/verify-chain";
import { query } from "../use-case/use-case";

/** Recomputes every hash from the first event to the signed head. Work may go on meanwhile. */
export const verifyLog = query({
  permission: "audit:read",
  input: z.object({}),
  output: z.object({
    ok: z.boolean(),
    /** How many events passed, counted from the first. */
    events: z.number(),
    firstBad: z.object({ seq: z.number(), cause: z.string() }).optional(),
    /** Kept somewhere else, it later shows that the log was not set back to an earlier state. */
    head: signedHeadSchema.optional(),
    publicKey: z.string(),
    verifiedAt: z.string(),
  }),
  async read({ services }) {
    const { db, keys } = services;
    // Read in this order, a row past the head can only have been put there by someone else.
    const newest = await db.event.findFirst({ orderBy: { seq: "desc" }, select: { seq: true } });
    const head = await readHead(db);
    const lastSeq = Math.max(Number(newest?.seq ?? 0), head?.seq ?? 0);
    return {
      ...(await verifyChain(readEvents(db, lastSeq), head, keys.verifying)),
      head,
      publicKey: keys.verifying.export({ type: "spki", format: "pem" }).toString(),
      verifiedAt: services.now().toISOString(),
    };
  },
});
