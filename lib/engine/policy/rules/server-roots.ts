import { posix } from "node:path";
import { isWithin } from "../../effects/paths";
import { shorten } from "../describe-effect";
import type { Findings, Outcome } from "../findings";
import { literalReach } from "../matching/path-shape";
import { thisWould, type Situation } from "../situation";
import { zoneOf, type Territory } from "../territory";

function absolute(cwd: string, { workspace, home }: Territory): string {
  return posix.resolve(workspace, cwd === "~" || cwd.startsWith("~/") ? home + cwd.slice(1) : cwd);
}

/**
 * The server touches files only under the agent's roots; a command may also read elsewhere and use the temp
 * folders. An action that asks anyway still asks, and is denied on release, so this runs after all that can ask.
 */
export function checkServerRoots(situation: Situation, findings: Findings): void {
  const { input, territory } = situation;
  const { execution, approved } = input.facts;
  if (execution === undefined) return;

  const decision = findings.decision === "ask" && !approved ? "ask" : "deny";
  const outcome: Outcome = { rule: "execution.outside_roots", decision, fails: ["authorized"] };
  const isInRoots = (path: string): boolean => execution.roots.some((root) => isWithin(path, root));
  const report = (opening: () => string): void =>
    findings.add(outcome, () => ({
      message: `${opening()}, outside the agent's roots, where the server never acts even with approval.`,
      suggestion: "Do it yourself without `execute`, or have an admin add the folder to the agent's roots.",
    }));

  const command = input.action.type === "command_execution" ? input.action.parameters : undefined;
  for (const { effect, reach, zone } of situation.files) {
    if (command && (effect.access === "read" || zone === "temp")) continue;
    if (!isInRoots(reach.base)) report(() => thisWould(effect, situation));
  }
  if (command === undefined) return;
  const cwd = execution.cwd ?? absolute(command.cwd ?? ".", territory);
  if (!isInRoots(cwd) && zoneOf(literalReach(cwd), territory, input) !== "temp") {
    report(() => `This would run a command in ${shorten(cwd)}`);
  }
}
