import type { Transaction } from "../../platform/writer/transaction";
import { findIntent } from "../intents/intent-store";
import { findPlan } from "../plans/plan-store";
import { readSummaries } from "../plans/step-store";
import type { Services } from "../services";
import { queueForChannels } from "./announce";
import { toDetails, type Message } from "./message";

/** Tells the channels that take escalations of a plan that has failed or is held. Emails go to operators and the agent's owner. */
export async function announcePlan(
  services: Services,
  tx: Transaction,
  { id: planId, intentId }: { id: string; intentId: string },
): Promise<void> {
  const { agent } = await findIntent(tx.db, {}, intentId);
  const channels = await tx.db.channel.findMany({
    where: { disabledAt: null, onEscalation: true, OR: [{ teamId: null }, { teamId: agent.teamId }] },
    orderBy: { id: "asc" },
  });
  // A message says how the plan stands when it is sent, so one that still waits covers this too.
  if (channels.length === 0 || (await tx.db.delivery.count({ where: { planId, status: "pending" } })) > 0)
    return;
  const people = await tx.db.user.findMany({
    where: { disabledAt: null, OR: [{ role: { in: ["operator", "admin"] } }, { id: agent.ownerId ?? "" }] },
    select: { id: true },
  });
  await queueForChannels(
    services,
    tx,
    channels,
    { occasion: "plan", planId },
    people.map(({ id }) => id),
  );
}

/** Nothing once someone has dealt with it. */
export async function planMessage({ db, publicUrl }: Services, id: string): Promise<Message | undefined> {
  const { intentId, status, state, design } = await findPlan(db, {}, id);
  const [held] = await readSummaries(db, id, ["held"]);
  if (!held && status !== "held" && status !== "failed") return undefined;
  const { ref, agent, structured, workspace } = await findIntent(db, {}, intentId);
  return {
    type: "plan.escalated",
    headline: status === "failed" ? `A plan of ${ref} has failed` : `A plan of ${ref} is held for a person`,
    link: { url: `${publicUrl}/plans/${id}`, label: "Open the plan" },
    details: toDetails({
      Agent: agent.name,
      Task: structured.what,
      Plan: design?.title,
      Step: held?.outline.id,
      Because: held?.state.failure?.detail ?? state.detail,
      Workspace: workspace,
    }),
    plan: { id, status, intentId, intentRef: ref, agentId: agent.id },
  };
}
