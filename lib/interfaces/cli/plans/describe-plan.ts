import { describeImpact, type Impact, type PlannedAction } from "../../../engine/plans/impact";
import type { Part } from "../../../engine/plans/plan";
import { describeEffect } from "../../../engine/policy/describe-effect";
import type { PlanSummary, PlanView, StepView } from "../../../features/plans/plan-view";
import type { StepDetail } from "../../../features/plans/read-plans";
import type { ShownStep } from "../../../features/plans/step-store";
import type { HandoffSummary } from "../../../features/roles/handoff-summary";
import { field, localTime, quoted } from "../everyday/layout";

const PART_LABELS: Record<Part, string> = { apply: "Action", check: "Check", undo: "Undo" };
const DECISION_WORDS = { allow: "allowed", ask: "needs approval", deny: "denied" };
const GATE_WORDS = { review: "Reviewed", release: "Released", verify: "Certified" };

export function statusOf({ status, fault }: PlanSummary): string {
  return fault ? `${status} (${fault})` : status;
}

export function progressOf({ progress }: PlanSummary): string {
  return Object.entries(progress)
    .map(([status, count]) => `${count} ${status}`)
    .join(", ");
}

/** Every member is shown, whatever the action's type, so that nothing is approved unseen. */
function exactly(label: string, action: PlannedAction["action"]): string[] {
  const { type, description, parameters, ...more } = action;
  const { command, ...others } = parameters;
  const isCommand = type === "command_execution" && typeof command === "string";
  const members = Object.entries({ ...(isCommand ? others : parameters), ...more }).map(([name, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
    return text.includes("\n") ? `${name}:\n${text.replace(/^/gm, "  ")}` : `${name}: ${text}`;
  });
  return [
    ...(isCommand ? quoted(label, command) : field(label, type)),
    ...members.flatMap((member) => quoted(isCommand ? "With" : "", member)),
    ...(description ? quoted("Described", description) : []),
  ];
}

function describePlanned(planned: PlannedAction, workspace: string | undefined): string[] {
  const { part, action, decision, reasons, effects, riskLevel, reversible, unsandboxed } = planned;
  const notes = [
    DECISION_WORDS[decision],
    `${riskLevel} risk`,
    ...(reversible ? [] : ["cannot be undone"]),
    ...(unsandboxed ? ["runs outside the sandbox"] : []),
  ];
  const isRoutine = decision === "allow" && riskLevel === "low" && notes.length === 2;
  return [
    ...exactly(PART_LABELS[part], action),
    ...field(
      "Judged",
      !isRoutine && [
        notes.join(", "),
        ...reasons.flatMap((reason) =>
          reason.decision === "allow" ? [] : `${reason.message} [${reason.rule}]`,
        ),
      ],
    ),
    ...field("It would", !isRoutine && effects.map((effect) => describeEffect(effect, workspace ?? ""))),
  ];
}

function describeDesign(step: ShownStep, workspace: string | undefined, owns = step.owns): string[] {
  return [
    ...field("Why", step.why),
    ...field("Needs", step.needs.join(", ")),
    ...field("Owns", owns.join(", ")),
    ...field("Retries", step.retry && "whatever its commands exit with"),
    ...(step.task === undefined ? [] : quoted("Task", step.task)),
    ...step.actions.flatMap((planned) => describePlanned(planned, workspace)),
  ];
}

function describeStanding({ wait, lease, failure, leftovers, skipped }: StepView): string[] {
  const until = wait?.until ? ` (until ${localTime(wait.until)})` : "";
  return [
    ...field("Waits", wait && `${wait.detail}${until}`),
    ...field("", wait?.approvalId && `remit approvals show ${wait.approvalId}`),
    ...field("Lease", lease && `token ${lease.token}, until ${localTime(lease.expiresAt)}`),
    ...field("Failure", failure && `${failure.class}: ${failure.detail}`),
    ...(failure?.output ? quoted("", failure.output.trimEnd()) : []),
    ...field("Not undone", leftovers),
    ...field("Skipped", skipped && `by ${skipped.byName}: ${skipped.reason}`),
  ];
}

/** The engineer's own, which no plan lists, and any that has an output to show. */
function describePerformed({ task, performed }: StepDetail): string[] {
  return performed.flatMap(({ action, part, attempt, state, result }) => {
    if (!action || (result?.output === undefined && (task === undefined || part !== "apply"))) return [];
    const exit = result?.exitCode === undefined ? "" : `, exit code ${result.exitCode}`;
    const ending = result ? `${result.ok ? "succeeded" : "failed"}${exit}` : state;
    return [
      ...exactly("Performed", action),
      ...field("Result", `${ending}${attempt > 1 ? `, in attempt ${attempt}` : ""}`),
      ...(result?.output ? quoted("Output", result.output.trimEnd()) : []),
    ];
  });
}

function heading({ id, title }: { id: string; title?: string | undefined }, status?: string): string[] {
  return ["", ...field("Step", `${id}${title ? `: ${title}` : ""}${status ? ` (${status})` : ""}`)];
}

export function describeStep(plan: PlanView, detail: StepDetail): string[] {
  const step = plan.steps[detail.position];
  return [
    ...heading(detail, step?.status),
    ...describeDesign(detail, plan.workspace, step?.owns),
    ...(step ? describeStanding(step) : []),
    ...describePerformed(detail),
    ...field(
      "Records",
      detail.records.map(({ phase, whoName, what, result }) => `${phase}: ${whoName} ${what}. ${result}`),
    ),
  ];
}

function describeWhole(impact: Impact): string[] {
  const { counts } = impact;
  const listed = (items: string[], count: number): string =>
    items.join(", ") + (count > items.length ? ` and ${count - items.length} more` : "");
  const objections = (items: Impact["asks"], count: number): string[] => [
    ...items.map(({ stepId, reasons }) => `${stepId}: ${reasons.join(" ")}`),
    ...(count > items.length ? [`and ${count - items.length} more`] : []),
  ];
  return [
    ...field("Impact", [
      `It ${describeImpact(impact)}.`,
      ...(impact.handed > 0
        ? [`The engineer chooses the actions of ${impact.handed}, which are judged then.`]
        : []),
      ...(impact.reversible ? [] : ["Some of it cannot be undone."]),
    ]),
    ...field("Risk", impact.riskLevel),
    ...field("Changes", listed(impact.changes, counts.changes)),
    ...field("Hosts", listed(impact.hosts, counts.hosts)),
    ...field("Uses", listed(impact.capabilities, counts.capabilities)),
    ...field("Asks", objections(impact.asks, counts.asks)),
    ...field("Denied", objections(impact.denials, counts.denials)),
  ];
}

function describeHandoff({ kind, agentName, state, expiresAt, summary, servedBy }: HandoffSummary): string {
  const standing = state === "open" ? `open until ${localTime(expiresAt)}` : state;
  return `${kind}, to ${agentName}: ${standing}${servedBy ? ` by ${servedBy}` : ""}${summary ? `. ${summary}` : ""}`;
}

function nextMoves({ id, status, heldAt, approvalId, steps }: PlanView): string[] {
  if (status === "approval_pending") return [`remit approvals approve ${approvalId}`];
  if (status === "sealed") return [`remit plans seal ${id}`];
  if (heldAt === undefined && !steps.some((step) => step.status === "held")) return [];
  const target = heldAt === undefined ? `${id} STEP` : id;
  return [
    `remit plans retry ${target}`,
    `remit plans skip ${target} --reason TEXT`,
    `remit plans cancel ${id}`,
  ];
}

/** The plan as a whole, without its steps. */
export function describePlan(plan: PlanView, url: string): string[] {
  const { id, impact, findings, passes } = plan;
  return [
    ...field("Plan", `${id}: ${plan.title}`),
    ...field("Status", [statusOf(plan), ...(plan.detail ? [plan.detail] : [])]),
    ...field("Steps", progressOf(plan)),
    ...field("Intent", `${plan.intentRef}${plan.hasRoles ? `, round ${plan.round}` : ""}`),
    ...field("Workspace", plan.workspace),
    ...field("Runbook", plan.runbook),
    ...field("Author", plan.authorName),
    ...field("Why", plan.why),
    ...(impact ? describeWhole(impact) : []),
    ...field("Hash", plan.hash),
    ...field("Handoffs", plan.handoffs.map(describeHandoff)),
    ...(["review", "release", "verify"] as const).flatMap((gate) => {
      const pass = passes[gate];
      return field(GATE_WORDS[gate], pass && `by ${pass.byName}${pass.reason ? `: ${pass.reason}` : ""}`);
    }),
    ...findings.flatMap(({ byName, text }) => [...field("Finding", `by ${byName}`), ...quoted("", text)]),
    ...field("Next", nextMoves(plan)),
    ...field("Link", `${url}/plans/${id}`),
  ];
}

/** For a command that has just submitted or steered it: only the steps that a person may have to look at. */
export function describeBriefly(plan: PlanView, url: string): string[] {
  const notable = plan.steps.filter(
    ({ status, wait }) => wait !== undefined || ["held", "failed"].includes(status),
  );
  return [
    ...describePlan(plan, url),
    ...field("To read it", `remit plans show ${plan.id}`),
    ...notable.flatMap((step) => [...heading(step, step.status), ...describeStanding(step)]),
  ];
}

export function describePreview(
  { impact, steps }: { impact: Impact; steps: ShownStep[] },
  workspace?: string,
): string[] {
  const fate = { allow: "would run at once", ask: "would wait for approval", deny: "would be denied" };
  return [
    ...field("Preview", `It ${fate[impact.decision]}. Nothing was stored or run.`),
    ...describeWhole(impact),
    ...steps.flatMap((step) => [...heading(step), ...describeDesign(step, workspace)]),
  ];
}
