import { describePermission } from "../../../engine/capture/describe";
import { describeAction } from "../../../engine/describe-action";
import { PART } from "../../../engine/effects/parts";
import type { Permission } from "../../../engine/intent/permission";
import { shorten } from "../../../engine/policy/describe-effect";
import { withBranchUnassumed } from "../../../engine/policy/permissions/capability-need";
import { dateAfter } from "../../../engine/world-model/changes/apply-edit";
import { writeRequestSchema } from "../../../engine/world-model/changes/request";
import { endOf } from "../../../engine/world-model/schema/parts";
import type { WorldModel } from "../../../engine/world-model/world-model";
import { RemitError } from "../../../platform/errors";
import { canonicalJson, sha256 } from "../../../platform/hashing";
import { findApproval, toApproval, WITH_VOTES, type Approval } from "../../approvals/approval-store";
import { grantableBy } from "../../approvals/grant-for-intent";
import { lookUpNames } from "../../identity/names";
import type { Services } from "../../services";
import { handle } from "../../use-case/job";
import { currentWorldModel } from "../current-world-model";
import { SUGGEST_GRANT } from "../jobs";
import { daysBefore } from "../limits";
import { proposeForRemit } from "./propose-change";

const APPROVALS_CONSIDERED = 200;

/** A branch lasts a day, so pushes to different ones are the same kind of action. A shared one stays as it is. */
function acrossBranches(permission: Permission, { sharedBranches }: WorldModel): Permission {
  const { scope, conditions } = permission;
  const isToOwnBranch =
    scope.join() === "git.push" &&
    conditions?.targets?.every((target) => !sharedBranches.matches(target) && !target.includes(" "));
  return isToOwnBranch
    ? { ...permission, conditions: { ...conditions, targets: [PART.workingBranch] } }
    : permission;
}

/** What would have spared this approval, narrowest first. */
function grantsFor(approval: Approval, model: WorldModel): { topic: string; permissions: Permission[] }[] {
  const { subject } = approval;
  if (subject.kind !== "action") return [];
  const { workspace } = subject;
  const effects = subject.effects.map((each) =>
    each.kind === "capability" ? withBranchUnassumed(each) : each,
  );
  const exact = grantableBy({ ...approval, subject: { ...subject, effects } });
  if (!exact) return [];
  return [exact, exact.map((permission) => acrossBranches(permission, model))].map((permissions) => ({
    permissions,
    topic: sha256(canonicalJson([approval.agentId, workspace, permissions])),
  }));
}

async function evidenceOf({ db, publicUrl }: Services, approvals: Approval[]): Promise<object[]> {
  const nameOf = await lookUpNames(
    db,
    approvals.map(({ decidedBy }) => decidedBy),
  );
  return approvals.map(({ id, subject, decidedBy, decidedAt }) => ({
    type: "approval",
    document: `${publicUrl}/approvals/${id}`,
    action: subject.kind === "action" ? describeAction(subject.action, (text) => shorten(text)) : undefined,
    approver: nameOf(decidedBy ?? ""),
    date: decidedAt?.toISOString().slice(0, 10),
  }));
}

/** One refusal of the like, or a suggestion that was turned down lately, and nothing is suggested. */
export const suggestGrant = handle(SUGGEST_GRANT, async (services, { approvalId }) => {
  const { db } = services;
  const now = services.now();
  const model = await currentWorldModel(services, db);
  const { after_approvals: needed, within_days: days, grant_days: grantDays } = model.policies.suggestions;
  const latest = await findApproval(db, {}, approvalId);
  if (needed === 0 || !latest.agent || !latest.intentId) return;
  const since = daysBefore(now, days);
  const rows = await db.approval.findMany({
    where: {
      status: { in: ["approved", "rejected"] },
      agentId: latest.agentId,
      kind: "action",
      decidedAt: { gt: since },
    },
    orderBy: { id: "desc" },
    take: APPROVALS_CONSIDERED,
    include: WITH_VOTES,
  });
  const recent = rows
    .map(toApproval)
    .map((approval) => ({ approval, topics: grantsFor(approval, model).map(({ topic }) => topic) }));

  for (const { topic, permissions } of grantsFor(latest, model)) {
    const alike = recent.flatMap(({ approval, topics }) => (topics.includes(topic) ? approval : []));
    if (alike.length < needed) continue;
    if (alike.some(({ status }) => status === "rejected")) return;
    const earlier = await db.worldModelChange.findMany({
      where: { topic },
      select: { status: true, createdAt: true },
    });
    if (
      earlier.some(
        ({ status, createdAt }) => status === "pending" || (status !== "stale" && createdAt > since),
      )
    )
      return;
    const stem = `GRANT-${topic.slice(0, 6).toUpperCase()}`;
    if (
      model.standingGrants.some(
        ({ entry }) => entry.id.startsWith(stem) && now.getTime() < endOf(entry.expires),
      )
    )
      return;

    const { realWorkspace } = await db.intent.findUniqueOrThrow({
      where: { id: latest.intentId },
      select: { realWorkspace: true },
    });
    const description = `${latest.agent.name}: ${permissions.map(describePermission).join("; ")}`;
    const grant = {
      id: earlier.length === 0 ? stem : `${stem}-${earlier.length + 1}`,
      description,
      applies_to: { agents: [latest.agent.id] },
      workspaces: [realWorkspace],
      permissions,
      expires: dateAfter(now, grantDays),
    };
    const breadth = permissions.some(({ resource }) => resource === "network")
      ? " A grant can name only the host, so it covers every method and path there, DELETE included."
      : "";
    const request = writeRequestSchema.parse({
      change_type: "add_standing_grant",
      urgency: "low",
      change_description: `Stop asking about this in ${realWorkspace}. ${description}`,
      rationale: `People approved it ${alike.length} times in ${days} days, and never refused it.${breadth}`,
      rollback_plan: `Remove ${grant.id}, or let it expire on ${grant.expires}.`,
      proposed_change: { standing_grant: grant },
      evidence: await evidenceOf(services, alike),
    });
    // A refusal is on record, and trying again would not change it.
    await proposeForRemit(services, request, { source: "suggestion", topic }).catch((error: unknown) => {
      if (!(error instanceof RemitError) || error.status >= 500) throw error;
    });
    return;
  }
});
