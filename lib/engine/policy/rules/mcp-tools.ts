import { shorten } from "../describe-effect";
import type { Findings } from "../findings";
import type { Situation } from "../situation";

/** A tool that the world model blocks, and what the firewall has found out about a call. */
export function checkMcpTool({ input: { action, facts, worldModel } }: Situation, findings: Findings): void {
  if (action.type !== "mcp_call") return;
  const target = `${action.parameters.server}/${action.parameters.tool}`;
  const { changed, invalid, unchecked } = facts.tool ?? {};
  if (worldModel.mcpTools.isBlocked(target)) {
    findings.add({ rule: "mcp.blocked", decision: "deny", fails: ["authorized"] }, () => ({
      message: `This would use the tool ${shorten(target)}, which the world model blocks.`,
      suggestion: "Do without it, or tell the user.",
    }));
  }
  if (invalid !== undefined) {
    findings.add(
      { rule: "mcp.invalid_arguments", decision: "deny", fails: ["sideEffectsAcceptable"] },
      () => ({
        message: `The arguments do not fit the schema of ${shorten(target)}: ${invalid}.`,
        suggestion: "Correct them, and call the tool again.",
      }),
    );
  }
  if (unchecked !== undefined) {
    findings.add(
      { rule: "mcp.unchecked_arguments", decision: "ask", fails: ["sideEffectsAcceptable"], risk: "medium" },
      () => ({
        message: `The arguments of ${shorten(target)} could not be checked, because ${unchecked}.`,
        suggestion: "Wait for a person to approve the call.",
      }),
    );
  }
  if (changed) {
    findings.add(
      { rule: "mcp.tool_changed", decision: "ask", fails: ["behavioralMatch"], risk: "medium" },
      () => ({
        message: `The description or schema of ${shorten(target)} has changed since it was accepted.`,
        suggestion: "Wait for a person to accept the change.",
      }),
    );
  }
}
