import type { MemoryHealth } from "../../../features/world-model/health/health-report";
import { field, localTime, table } from "../everyday/layout";
import type { Verb } from "../everyday/run-verb";

type Accessor = MemoryHealth["accessPatterns"][number];

const ACCESS: Record<string, (accessor: Accessor) => string> = {
  WHO: ({ name }) => name,
  KIND: ({ kind }) => kind,
  READS: ({ reads }) => String(reads),
  WRITES: ({ writes }) => String(writes),
  VIOLATIONS: ({ violations }) => String(violations),
};

const listed = (label: string, names: string[]): string[] =>
  names.length > 0 ? [`${label} ${names.join(", ")}`] : [];

function describeRules({ statistics: rules }: MemoryHealth): string[] {
  return field("Rules", [
    `${rules.invariants} invariants: ${rules.enforced} enforced, ${rules.builtIn} built in, ${rules.attested} attested, ${rules.unattested} unattested`,
    `${rules.exceptions} exceptions (${rules.expiredExceptions} expired), ${rules.standingGrants} standing grants`,
    ...listed("domains:", rules.domains),
  ]);
}

function describeWrites({ writeActivity: writes, days }: MemoryHealth): string[] {
  return field("Changes", [
    `${writes.requests} requested in ${days} days: ${writes.approved} approved, ${writes.unapproved} applied at once, ${writes.rejected} rejected, ${writes.pending} pending, ${writes.lapsed} lapsed`,
    ...listed(
      "refused at validation:",
      writes.refused.map(({ code, count }) => `${count} ${code}`),
    ),
    ...listed("added", writes.added),
    ...listed("modified", writes.modified),
    ...listed("deprecated", writes.deprecated),
    ...listed("removed", writes.removed),
  ]);
}

function describeHealth(health: MemoryHealth): string[] {
  const { snapshots, hiddenState, evidenceQuality: evidence, governance } = health;
  const { lastAudit } = hiddenState;
  const { lastChange } = health.statistics;
  const { valid, warnings, firstError = "" } = governance.schemaValidation;
  return [
    ...field("Version", `${health.version}, since ${localTime(health.lastUpdated)}`),
    ...field("Last change", lastChange && `${lastChange.ref} ${lastChange.summary}`),
    ...field("Validation", valid ? `valid, with ${warnings} warnings` : `not valid. ${firstError}`),
    ...describeRules(health),
    ...describeWrites(health),
    ...field("Evidence", [
      `${evidence.withEvidence} of ${evidence.requests} requests had some`,
      ...listed("types:", evidence.types),
    ]),
    ...field(
      "Snapshots",
      `${snapshots.total} kept; ${snapshots.rollbackTestsPassed} of ${snapshots.rollbackTests} restore tests passed`,
    ),
    ...field(
      "Last scan",
      lastAudit
        ? `${localTime(lastAudit.at)}: ${lastAudit.violations} findings among ${lastAudit.agents} agents`
        : "none yet",
    ),
    ...field("Next scan", localTime(hiddenState.nextAudit)),
    ...field("Approvers", `${governance.quorum} of ${governance.approvers.join(", ")}`),
    "",
    ...table(
      { items: health.accessPatterns, nextCursor: null },
      ACCESS,
      "Nobody has read or changed it in that time.",
    ),
  ];
}

export const health: Verb<object> = async ({ api }) => {
  const report = await api("getMemoryHealth", {});
  return { answer: report, lines: () => describeHealth(report) };
};
