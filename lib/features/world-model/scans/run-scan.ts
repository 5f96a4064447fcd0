import { posix } from "node:path";
import type { WorldModel } from "../../../engine/world-model/world-model";
import { redactValue } from "../../../platform/redaction/redact";
import { hostOf, isUnderRoots, realFolders, rootsOf } from "../../agents/agents";
import { recordEvent } from "../../audit/record-event";
import type { Services } from "../../services";
import { enqueue, handle } from "../../use-case/job";
import { currentWorldModel } from "../current-world-model";
import { toInvariantViews } from "../invariant-view";
import { RUN_SCAN } from "../jobs";
import { GOVERNANCE_LIMITS } from "../limits";
import { findPeriod, Interrupted } from "../past-verdicts";
import { auditVerdicts, type VerdictAudit } from "./audit-verdicts";
import { escalateScan } from "./escalate-scan";
import { findUnlistedFiles } from "./find-agent-files";
import { findingsIn, type Finding, type ScanReport } from "./scan-store";

/** The server looks only inside the roots that a local agent has now. A folder that agents share is searched once. */
async function searchWorkspaces(
  services: Services,
  model: WorldModel,
  worked: VerdictAudit["workspaces"],
  report: (finding: Finding) => void,
): Promise<Pick<ScanReport, "workspaces" | "workspacesNotCovered">> {
  const covered = new Map<string, boolean>();
  const reported = new Set<string>();
  for (const agent of await services.db.agent.findMany({ where: { id: { in: [...worked.keys()] } } })) {
    const host = hostOf(services, agent);
    const roots = await realFolders(host, rootsOf(agent));
    for (const workspace of worked.get(agent.id) ?? []) {
      if (services.stopping.aborted) throw new Interrupted();
      const key = host ? workspace : `${agent.id} ${workspace}`;
      if (covered.has(key)) continue;
      const [real = ""] = await realFolders(host, [workspace]);
      const found =
        host && isUnderRoots(real, roots) ? await findUnlistedFiles(host, real, model) : undefined;
      covered.set(key, found?.complete ?? false);
      for (const path of found?.unlisted.filter((each) => !reported.has(each)) ?? []) {
        reported.add(path);
        const message = `${posix.relative(real, path)} in ${real} instructs or reminds agents, and agent_files does not list it.`;
        report({ kind: "unlisted_file", message, agentId: agent.id, path });
      }
    }
  }
  return {
    workspaces: covered.size,
    workspacesNotCovered: [...covered.values()].filter((complete) => !complete).length,
  };
}

async function scan(services: Services, since: Date): Promise<ScanReport> {
  const { db } = services;
  const model = await currentWorldModel(services, db);
  const counts = { untraced_decision: 0, unreplayed_decision: 0, unbriefed_agent: 0, unlisted_file: 0 };
  const [findings, byAgent]: [Finding[], Record<string, number>] = [[], {}];
  function report(finding: Finding): void {
    if (++counts[finding.kind] <= GOVERNANCE_LIMITS.scanFindings) findings.push(redactValue(finding));
    if (finding.agentId) byAgent[finding.agentId] = (byAgent[finding.agentId] ?? 0) + 1;
  }

  const period = await findPeriod(db, since);
  const { workspaces: worked, ...replays } = await auditVerdicts(services, period, report);
  const places = await searchWorkspaces(services, model, worked, report);
  const invariants = await toInvariantViews(db, model, model.invariants, services.now());
  return {
    version: model.version,
    verdicts: period.verdicts,
    ...replays,
    agents: worked.size,
    ...places,
    counts,
    byAgent,
    findings,
    unattested: invariants.flatMap(({ id, upkeep, attestation }) =>
      upkeep === "attested" && attestation?.state !== "current" ? id : [],
    ),
    escalated:
      findings.length > 0 && model.policies.invariant_compliance.non_compliance_escalation === "immediate",
  };
}

/** One that fails is tried again, as a scan that is missing must not pass for one that found nothing. */
export const runScan = handle(RUN_SCAN, async (services, { id }) => {
  const row = await services.db.scan.findFirst({ where: { id, state: "running" } });
  if (!row) return;
  const report = await scan(services, row.since).catch((error: unknown) => {
    if (!(error instanceof Interrupted)) throw error;
  });
  await services.writer.commit(async (tx) => {
    if (!report) return enqueue(tx, RUN_SCAN, { id });
    await tx.db.scan.updateMany({
      where: { id },
      data: { state: "finished", report: JSON.stringify(report), finishedAt: tx.now },
    });
    const { verdicts, escalated } = report;
    recordEvent(tx, {
      type: "world_model.scanned",
      actorId: row.requesterId,
      facts: { scanId: id, verdicts, findings: findingsIn(report), escalated },
    });
    if (escalated) await escalateScan(services, tx, id);
  });
});
