import { Ban, Check, Clock, EyeOff, TriangleAlert, UserCheck } from "lucide-react";
import type { BadgeLook } from "@/components/ui/badge";
import type { Judgement } from "@/lib/engine/policy/judgement";
import type { ActionStep } from "@/lib/features/replay/steps";

export function verdictLook({ verdict: { facts }, wasHeld }: ActionStep): BadgeLook {
  return decisionLook(facts, wasHeld || facts.step?.approvalId !== undefined);
}

export function decisionLook(
  facts: Pick<Judgement, "decision" | "wouldBe" | "checks">,
  wasHeld: boolean,
): BadgeLook {
  if (facts.decision === "deny") return { label: "Denied", tone: "bad", icon: Ban };
  if (facts.decision === "ask") return { label: "Held", tone: "warn", icon: Clock };
  if (facts.wouldBe)
    return { label: facts.wouldBe === "ask" ? "Would hold" : "Would deny", tone: "warn", icon: EyeOff };
  if (wasHeld) return { label: "Approved", tone: "accent", icon: UserCheck };
  return facts.checks.behavioralMatch
    ? { label: "Allowed", tone: "good", icon: Check }
    : { label: "Warned", tone: "warn", icon: TriangleAlert };
}
