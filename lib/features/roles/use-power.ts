import type { Action } from "../../engine/action";
import { type Power } from "../../engine/plans/roles";
import { RemitError } from "../../platform/errors";
import { newId } from "../../platform/ids";
import type { Transaction } from "../../platform/writer/transaction";
import type { Site } from "../decisions/site";
import { readSituations, rule } from "../decisions/situation";
import { recordVerdict, toVerdictEvent } from "../decisions/verdict";
import type { Services } from "../services";

/** A commit that refuses still keeps its verdict, so it gives this back and the caller throws afterwards. */
export interface Refusal {
  lacksPower: boolean;
  message: string;
}

export function refusalError({ lacksPower, message }: Refusal): RemitError {
  return new RemitError(lacksPower ? "separation_of_duties" : "wrong_state", message);
}

/**
 * Has an agent's use of a power judged and recorded like any action, so that a halt or a pause stops it too. Nothing
 * waits for it, so what would ask is denied. Under an intent with no roles there is nothing to judge.
 */
export async function usePower(
  services: Services,
  tx: Transaction,
  site: Site,
  { agentId, power }: { agentId: string; power: Power },
): Promise<Refusal | undefined> {
  const { intentId } = site;
  const situation = (await readSituations(services, tx, [intentId]))(intentId);
  if (!situation.cast) return undefined;
  const action: Action = { type: "other", parameters: { power } };
  const examination = { site, action, effects: [], agentId, power };
  const ruling = rule(services, tx, situation, examination);
  const { judgement } = ruling;
  const isAllowed = judgement.decision === "allow";
  if (!isAllowed) judgement.decision = "deny";

  const id = newId();
  const about = { type: "action.decided", actorId: agentId, intentId } as const;
  const { seq } = recordVerdict(tx, about, toVerdictEvent({ actionId: id }, examination, situation, ruling));
  const end = isAllowed ? { state: "finished", resultOk: true } : { state: "denied" };
  await tx.db.action.createMany({ data: { id, intentId, verdictSeq: seq, ...end } });
  if (isAllowed) return undefined;
  const lack = judgement.reasons.find((reason) => reason.rule === "role.lacks_power");
  const { message = "", suggestion = "" } = lack ?? judgement.reasons[0] ?? {};
  return { lacksPower: lack !== undefined, message: `${message} ${suggestion}`.trim() };
}
