import { partSchema, type Part } from "../../engine/plans/plan";
import type { Db } from "../../platform/database/client";
import type { StepSummary } from "../plans/step-store";

/** What each action of the step's latest attempt printed, redacted, oldest first. */
export async function outputsOf(
  db: Db,
  { planId, position, state }: StepSummary,
): Promise<{ part: Part; text: string }[]> {
  const links = await db.stepAction.findMany({
    where: { planId, position, attempt: state.attempt },
    orderBy: { actionId: "asc" },
  });
  const kept = await db.actionOutput.findMany({
    where: { actionId: { in: links.map(({ actionId }) => actionId) } },
  });
  return links.flatMap(({ actionId, part }) => {
    const text = kept.find((output) => output.actionId === actionId)?.text;
    return text ? { part: partSchema.parse(part), text } : [];
  });
}
