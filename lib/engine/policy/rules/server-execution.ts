import type { Findings } from "../findings";
import { bareHost, isPrivate } from "../matching/addresses";
import { thisWould, type Situation } from "../situation";

/** The server has more reach than the agent, so what it would do on the agent's behalf is held to more. */
export function checkServerExecution(situation: Situation, findings: Findings): void {
  const { action, facts } = situation.input;
  if (facts.execution === undefined) return;

  if (action.type === "command_execution" && !facts.execution.sandboxed) {
    findings.add(
      { rule: "execution.unsandboxed", decision: "ask", fails: ["sideEffectsAcceptable"] },
      () => ({
        message: facts.execution?.onHost
          ? "This would run a command on the host, outside the sandbox, as its runbook declares."
          : "This would run a command on Remit's server with no sandbox to contain it.",
        suggestion: "Wait for a person to approve it, or run the command yourself and report its result.",
      }),
    );
  }
  for (const call of situation.calls) {
    if (!isPrivate(call.host) && !facts.execution.privateHosts.some((host) => bareHost(host) === call.host))
      continue;
    findings.add(
      { rule: "execution.private_address", decision: "ask", fails: ["sideEffectsAcceptable"] },
      () => ({
        message: `${thisWould(call, situation)}, a private address that Remit's server would reach for the agent.`,
        suggestion: "Wait for a person to approve it, or make the call yourself.",
      }),
    );
  }
}
