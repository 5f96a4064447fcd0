import { partsOf } from "@/components/actions/action-parts";
import { effectPhrases } from "@/components/actions/effect-phrases";
import { revealed } from "@/components/ui/reveal";
import { counted } from "@/components/ui/words";
import { describeDomain } from "@/lib/engine/strategies/domains";
import { describeDifference } from "@/lib/engine/world-model/describe-difference";
import type { ApprovalView } from "@/lib/features/approvals/approval-view";

/** Who wants what. A held action is named by Remit's own analysis, never by what its agent says of it. */
export function headlineOf(approval: ApprovalView): string {
  const { subject, agentName = "An agent", status } = approval;
  const wants = status === "pending" ? "wants" : "wanted";
  if (subject.kind === "world_model") {
    const who = approval.agentName ?? approval.requesterName ?? "Remit";
    return `${who} ${wants} a change to the world model that ${describeDifference(subject.difference)}`;
  }
  if (subject.kind === "rollout") {
    const adoption = `“${revealed(subject.strategy.name)}” for ${describeDomain(subject.domain)}`;
    if (subject.proof === "proven")
      return `Remit ${status === "pending" ? "recommends" : "recommended"} adopting ${adoption}`;
    return `${approval.requesterName} ${wants} to adopt ${adoption}, not proven`;
  }
  if (subject.kind === "intent") {
    return `${agentName} ${wants} ${subject.opening ? "clearance" : "more clearance"} for “${revealed(subject.structured.what)}”`;
  }
  if (subject.kind === "agent") {
    const { location, mode } = subject.setup;
    const wishes = [location === "local" && "folders on this server", mode === "shadow" && "shadow mode"];
    return `The owner of ${agentName} ${wants} ${wishes.filter(Boolean).join(" and ")} for it`;
  }
  if (subject.kind === "sandbox") {
    const { added, changed, deleted } = subject.counts;
    return `${agentName} ${wants} to apply ${counted(added + changed + deleted, "change")} made on a copy`;
  }
  if (subject.kind === "plan")
    return `${agentName} ${wants} to run a plan of ${counted(subject.impact.steps, "step")}`;
  const [first = partsOf(subject.action).phrase, ...others] = effectPhrases(
    subject.effects,
    subject.workspace,
  );
  return `${agentName} ${wants} to ${first}${others.length > 0 ? ", and more" : ""}`;
}
