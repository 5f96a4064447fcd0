import { isDoctorSession } from "../../engine/doctor-session";
import type { Db } from "../../platform/database/client";
import { toEventViews } from "../audit/event-view";
import { assessOpeningRequest } from "../intents/assess-request";
import { WITHOUT_PROMPT } from "../intents/what-of";
import { assertStillActive } from "../use-case/active-credentials";
import type { Call } from "../use-case/use-case";
import { findLatestIntent, openConversationIntent, type LatestIntent } from "./conversation";

/** An intent that a person or the policy ended goes on denying calls until the next prompt. */
export function governs(latest: LatestIntent | undefined): boolean {
  return latest !== undefined && latest.status !== "completed" && latest.endReason !== "expired";
}

/** Where no intent governs, one with the bare profile is opened, in a commit of its own. */
export async function findGoverningIntent(
  call: Call<{ sessionId: string; folder: string }>,
): Promise<LatestIntent> {
  const { services, actor, input } = call;
  const latest = await findLatestIntent(services.db, actor.id, input.sessionId);
  if (latest && governs(latest)) return latest;
  const sessionId = latest?.sessionName ?? input.sessionId;

  // A call's folder is the agent's choice, so it never moves a workspace.
  const workspace = latest?.workspace ?? input.folder;
  const request = await assessOpeningRequest({
    ...call,
    services: { ...services, extraction: { ...services.extraction, models: [] } },
    // Read as a request, its title would lose "without a prompt" as if that were a constraint.
    input: {
      rawInput: WITHOUT_PROMPT,
      structured: { what: isDoctorSession(sessionId) ? "A test call by remit doctor" : WITHOUT_PROMPT },
      source: "text",
      workspace,
      ruleFiles: [],
    },
  });
  return services.writer.commit(async (tx) => {
    await assertStillActive(tx.db, actor, tx.now);
    if (!governs(await findLatestIntent(tx.db, actor.id, sessionId))) {
      await openConversationIntent({ services, tx, actor }, request, { sessionId, workspace });
    }
    return (await findLatestIntent(tx.db, actor.id, sessionId)) as LatestIntent;
  });
}

/** Who ended the intent and why, which the agent has no other way to learn. */
export async function howItEnded(db: Db, intentId: string): Promise<string> {
  const where = { intentId, type: "intent.moved" };
  const [last] = await toEventViews(
    db,
    await db.event.findMany({ where, orderBy: { seq: "desc" }, take: 1 }),
  );
  return last?.sentence ?? "";
}
