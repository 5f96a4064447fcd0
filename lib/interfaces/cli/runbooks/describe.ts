import { describeImpact } from "../../../engine/plans/impact";
import { describeCondition } from "../../../engine/runbooks/values";
import { describeProblem } from "../../../engine/world-model/problem";
import type { RunReport } from "../../../features/runbooks/read-report";
import type { RunbookView } from "../../../features/runbooks/read-runbooks";
import type { RunPreview } from "../../../features/runbooks/run-runbook";
import { field, quoted } from "../everyday/layout";
import { forTerminal } from "../output";
import { statusOf } from "../plans/describe-plan";

const PARTS = { apply: "Action", check: "Check", undo: "Undo" };

const onlyWhen = (when: Record<string, string[]>): string | false =>
  Object.keys(when).length > 0 && `when ${describeCondition(when)}`;

function describeParameter(parameter: RunbookView["parameters"][number]): string {
  const { name, type, choices, optional, description = "", when } = parameter;
  const unset = optional || type === "boolean" ? "optional" : "required";
  const need = parameter.default === undefined ? unset : `default ${parameter.default}`;
  const notes = [choices.join("|") || type, need, onlyWhen(when)].filter(Boolean);
  return `${name} (${notes.join(", ")}) ${description}`;
}

export function describeRunbook(runbook: RunbookView): string[] {
  const { name, description, shipped, authorName, hash, problems, parameters, tools, fixes } = runbook;
  return [
    ...field("Runbook", name),
    ...field("Does", description),
    ...field("From", shipped ? "Remit" : authorName),
    ...field("Hash", hash),
    ...field("Problems", problems.map(describeProblem)),
    ...field("Parameters", parameters.map(describeParameter)),
    ...field(
      "Tools",
      tools.map((tool) =>
        [tool.name, tool.version && `${tool.version} or later`, onlyWhen(tool.when)]
          .filter(Boolean)
          .join(" "),
      ),
    ),
    ...field(
      "Fixes",
      fixes.map((fix) => `${fix.name}: ${fix.description}`),
    ),
  ];
}

export function describePreview({ title, steps, impact }: RunPreview): string[] {
  return [
    ...field("Plan", title),
    ...field(
      "Judged",
      impact && `${impact.decision}, at a ${impact.riskLevel} risk. It ${describeImpact(impact)}.`,
    ),
    ...steps.flatMap((step) => [
      "",
      ...field("Step", `${step.title ?? step.id}${step.host ? " (outside the sandbox)" : ""}`),
      ...field("Needs", step.needs.join(", ")),
      ...field("Owns", step.owns),
      ...step.actions.flatMap(({ part, type, parameters }) =>
        quoted(
          PARTS[part],
          typeof parameters.command === "string"
            ? parameters.command
            : `${type} ${JSON.stringify(parameters)}`,
        ),
      ),
    ]),
  ];
}

export function describeReport(report: RunReport, url: string): string[] {
  const { id, title, approvalId, status, steps, fixes, passedOver } = report;
  const nextFor = (plan: RunReport["fixes"][number]): string =>
    plan.status === "approval_pending"
      ? `remit approvals show ${plan.approvalId}`
      : `remit runbooks report ${plan.id}`;
  return [
    ...field("Run", `${title}: ${statusOf(report)}`),
    ...field("Page", `${url}/plans/${id}`),
    ...field("Approval", status === "approval_pending" && `remit approvals show ${approvalId}`),
    ...steps.flatMap((step) => [
      "",
      forTerminal(`${step.title ?? step.id}: ${step.status}`),
      ...step.outputs.flatMap(({ part, text }) =>
        quoted(part === "undo" ? "  Its undo" : "", text.trimEnd()),
      ),
    ]),
    ...(fixes.length + passedOver.length > 0 ? [""] : []),
    ...field(
      "Fixes",
      fixes.map((fix) => `${fix.title}: ${statusOf(fix)} (${nextFor(fix)})`),
    ),
    ...field("Passed over", passedOver),
  ];
}
