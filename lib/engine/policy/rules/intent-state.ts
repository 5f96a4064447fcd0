import { hasEnded } from "../../intent/lifecycle";
import type { Findings, Outcome } from "../findings";
import type { Situation } from "../situation";

function refusal(rule: string): Outcome {
  return { rule, decision: "deny", fails: ["goalAlignment", "authorized"], alwaysEnforced: true };
}

/** Nothing is done under an intent that has not begun, has ended or is halted, or by a paused agent. */
export function checkIntentState({ input: { intent, agent, facts } }: Situation, findings: Findings): void {
  if (agent.paused) {
    findings.add(refusal("agent.paused"), () => ({
      message: "This would act while the agent is paused.",
      suggestion: "Stop, and tell the user. Only a person can resume the agent.",
    }));
  }
  // Work is most often undone after it has been halted or ended.
  if (facts.execution?.purpose === "compensation") return;
  if (intent.halted) {
    findings.add(refusal("intent.halted"), () => ({
      message: `This would act under an intent that has been halted.${facts.halt ? ` ${facts.halt.cause}` : ""}`,
      suggestion: `Stop, and ${facts.halt ? `ask the user: “${facts.halt.question}”` : "tell the user."} Only a person can lift a halt.`,
    }));
  }
  if (intent.status === "draft") {
    findings.add(refusal("intent.draft"), () => ({
      message: "This would act under an intent that is still a draft.",
      suggestion: "Submit the intent first.",
    }));
  }
  if (hasEnded(intent.status)) {
    findings.add(refusal("intent.ended"), () => ({
      message: `This would act under an intent that has ended as ${intent.status}.`,
      suggestion: "Further work needs a new request.",
    }));
  }
}
