import { z } from "zod";
import { holdersOf } from "../../../engine/access/permissions";
import { describeProblem, isError } from "../../../engine/world-model/problem";
import type { WorldModel } from "../../../engine/world-model/world-model";
import type { Db, WorldModelRow } from "../../../platform/database/client";
import { GOVERNING_EVENTS } from "../../audit/events/governing";
import { firstSeqSince } from "../../audit/first-seq-since";
import { readJson } from "../../use-case/stored-json";
import { query } from "../../use-case/use-case";
import { toChangeSummaries } from "../changes/change-view";
import { currentVersion, lookUpVersions, worldModelNumbered } from "../current-world-model";
import { describeInstallation } from "../installation";
import { toInvariantViews } from "../invariant-view";
import { daysBefore } from "../limits";
import { findingsIn, lastScannedAt, scanDaysOf, scanReportSchema } from "../scans/scan-store";
import { inspector } from "../worker/threads";
import { readAccessPatterns } from "./access-patterns";
import { HEALTH_DAYS, memoryHealthSchema, type MemoryHealth } from "./health-report";
import { readWriteActivity } from "./write-activity";

async function readStatistics(
  db: Db,
  model: WorldModel,
  number: number,
  now: Date,
): Promise<MemoryHealth["statistics"]> {
  const views = await toInvariantViews(db, model, model.invariants, now);
  const prose = views.filter(({ upkeep }) => upkeep === "attested");
  const attested = prose.filter(({ attestation }) => attestation?.state === "current").length;
  const exceptions = views.flatMap((view) => view.exceptions);
  const [change] = await toChangeSummaries(
    db,
    await db.worldModelChange.findMany({ where: { newNumber: number }, omit: { draft: true } }),
  );
  return {
    invariants: views.length,
    enforced: model.enforced.length,
    builtIn: views.filter(({ upkeep }) => upkeep === "built_in").length,
    attested,
    unattested: prose.length - attested,
    domains: [...new Set(views.flatMap(({ domain }) => domain ?? []))],
    exceptions: exceptions.length,
    expiredExceptions: exceptions.filter(({ expired }) => expired).length,
    standingGrants: model.standingGrants.length,
    lastChange: change && { id: change.id, ref: change.ref, summary: change.summary },
  };
}

async function readSnapshots(
  db: Db,
  { policies }: WorldModel,
  firstSeq: number,
): Promise<MemoryHealth["snapshots"]> {
  const rows = await db.snapshot.findMany({
    orderBy: { modelNumber: "asc" },
    select: { id: true, modelNumber: true },
  });
  const ends = [rows.at(0), rows.at(-1)];
  const versionOf = await lookUpVersions(
    db,
    ends.map((row) => row?.modelNumber ?? null),
  );
  const [oldest, latest] = ends.map((row) => row && { id: row.id, version: versionOf(row.modelNumber) });
  const tests = await db.event.findMany({
    where: { type: "world_model.snapshot_tested", seq: { gte: firstSeq } },
    select: { payload: true },
  });
  const { facts } = GOVERNING_EVENTS["world_model.snapshot_tested"].shape;
  return {
    total: rows.length,
    oldest,
    latest,
    retentionDays: policies.snapshot_retention.retention_days,
    maxSnapshots: policies.snapshot_retention.max_snapshots,
    rollbackTests: tests.length,
    rollbackTestsPassed: tests.filter(({ payload }) => readJson(facts, payload).passed).length,
  };
}

async function readGovernance(
  db: Db,
  { policies }: WorldModel,
  { yaml }: WorldModelRow,
  now: Date,
): Promise<MemoryHealth["governance"]> {
  const approvers = await db.user.findMany({
    where: { disabledAt: null, role: { in: holdersOf("world-model:decide") } },
    orderBy: { name: "asc" },
  });
  const { valid, problems } = await inspector.inspect(yaml, {
    base: yaml,
    now,
    installation: await describeInstallation(db),
  });
  return {
    approvers: approvers.map(({ name }) => name),
    quorum: policies.memory_write.quorum,
    reviewFrequency: policies.invariant_compliance.audit_frequency,
    escalation: policies.invariant_compliance.non_compliance_escalation,
    escalationChannels: await db.channel.count({
      where: { disabledAt: null, onEscalation: true, teamId: null },
    }),
    schemaValidation: {
      valid,
      warnings: problems.filter((problem) => !isError(problem)).length,
      firstError: problems.filter(isError).map(describeProblem)[0],
    },
  };
}

export const getMemoryHealth = query({
  permission: "world-model:review",
  input: z.object({}),
  output: memoryHealthSchema,
  async read({ services }) {
    const { db } = services;
    const now = services.now();
    const row = await currentVersion(db);
    const model = await worldModelNumbered(services, db, row.number);
    const since = daysBefore(now, HEALTH_DAYS);
    const firstSeq = await firstSeqSince(db, since);
    const scan = await db.scan.findFirst({ where: { state: "finished" }, orderBy: { id: "desc" } });
    const audit = scan?.report ? readJson(scanReportSchema, scan.report) : undefined;
    const accessPatterns = await readAccessPatterns(db, firstSeq, audit?.byAgent ?? {});
    return {
      id: `MEM-${now.toISOString().slice(0, 10)}`,
      generatedAt: now.toISOString(),
      days: HEALTH_DAYS,
      version: row.version,
      lastUpdated: row.createdAt.toISOString(),
      statistics: await readStatistics(db, model, row.number, now),
      ...(await readWriteActivity(db, since, firstSeq)),
      snapshots: await readSnapshots(db, model, firstSeq),
      hiddenState: {
        lastAudit:
          scan && audit
            ? {
                id: scan.id,
                at: scan.createdAt.toISOString(),
                agents: audit.agents,
                violations: findingsIn(audit),
                compliance:
                  audit.agents > 0 ? 1 - Object.keys(audit.byAgent).length / audit.agents : undefined,
              }
            : undefined,
        nextAudit: daysBefore(await lastScannedAt(db), -scanDaysOf(model)).toISOString(),
        accessLogEntries: accessPatterns.reduce((sum, { reads, writes }) => sum + reads + writes, 0),
      },
      accessPatterns,
      governance: await readGovernance(db, model, row, now),
    };
  },
});
