import { homedir } from "node:os";
import path from "node:path";
import { describeConstraintRule, describePermission } from "../../engine/capture/describe";
import { describeEffect } from "../../engine/policy/describe-effect";
import type { Judgement } from "../../engine/policy/judgement";
import { openOffline, type OfflineIntent } from "../../features/decisions/judge-offline";
import { constraintsOfRuleFiles, findRuleFiles } from "../../features/intents/rule-files";
import { CommandError } from "../../platform/errors";
import { redactValue } from "../../platform/redaction/redact";
import { localHost } from "../../platform/workspace/local-host";
import { forTerminal, print } from "./output";
import { loadModelFile } from "./world-model/model-file";

export interface ExplainFlags {
  task?: string;
  workspace?: string;
  home?: string;
  worldModel?: string;
  json?: boolean;
}

const DECISIONS = {
  allow: "allow",
  ask: "ask: it would wait for a person",
  deny: "deny",
} as const;

function section(label: string, items: string[]): string[] {
  return items.map((item, index) => (index === 0 ? label : "").padEnd(13) + forTerminal(item));
}

function toSentences(
  { structured, rejected }: OfflineIntent,
  judgement: Judgement,
  workspace: string,
): string[] {
  const { decision, effects, reasons, riskLevel, reversible } = judgement;
  const objections = reasons.filter((reason) => reason.decision !== "allow");
  const why = reasons.map(({ message, rule }) => `${message} [${rule}]`);
  const does = effects.map((effect) => describeEffect(effect, workspace));
  return [
    ...section("Decision", [DECISIONS[decision]]),
    ...section("Why", why.length > 0 ? why : ["It stays within the coding profile."]),
    ...section("Instead", [...new Set(objections.flatMap(({ suggestion }) => suggestion ?? []))]),
    ...section("It would", does.length > 0 ? does : ["touch no file, host or service"]),
    ...section("Risk", [`${riskLevel}${reversible ? "" : ", and it cannot be undone"}`]),
    "",
    ...section("Task's risk", [`${structured.riskLevel}. ${structured.riskReasons.join(" ")}`]),
    ...section(
      "It grants",
      rejected ? ["Nothing: it would be rejected."] : structured.permissions.map(describePermission),
    ),
    ...section(
      "It rules out",
      structured.constraints.map(
        ({ description, rule }) => `“${description}”: ${describeConstraintRule(rule)}`,
      ),
    ),
  ];
}

export async function explain(command: string, flags: ExplainFlags): Promise<void> {
  if (command.trim() === "") throw new CommandError("The command is empty.", 2);
  const workspace = path.resolve(flags.workspace ?? ".");
  const place = { workspace, home: path.resolve(flags.home ?? homedir()) };
  const ruleFiles = await findRuleFiles(localHost, { workspace, roots: ["/"] });
  const worldModel = await loadModelFile(flags.worldModel);
  const intent = openOffline(flags.task ?? "", place, constraintsOfRuleFiles(ruleFiles, place), worldModel);
  const judgement = intent.judge({ type: "command_execution", parameters: { command } });
  await print(
    flags.json
      ? [JSON.stringify(redactValue({ ...judgement, intent: intent.structured }))]
      : toSentences(intent, judgement, workspace),
  );
}
