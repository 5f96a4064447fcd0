import type { Db } from "../../../platform/database/client";
import { sha256 } from "../../../platform/hashing";
import { counted } from "../../audit/events/event-shape";
import { GOVERNING_EVENTS } from "../../audit/events/governing";
import type { Services } from "../../services";
import { readJson } from "../../use-case/stored-json";
import { GOVERNANCE_LIMITS } from "../limits";
import { pastVerdicts, type Period, type RecordedVerdict } from "../past-verdicts";
import { replayer } from "../worker/threads";
import type { Finding } from "./scan-store";

export interface VerdictAudit {
  replayed: number;
  unreplayable: number;
  /** Where each agent worked. */
  workspaces: Map<string, Set<string>>;
}

/** Returns a way to get the text that a verdict rests on, or why it rests on none. */
async function readPublications(
  db: Db,
): Promise<(verdict: RecordedVerdict) => Promise<{ yaml: string } | string>> {
  const rows = await db.event.findMany({ where: { type: "world_model.published" }, orderBy: { seq: "asc" } });
  const published = rows.map(({ seq, payload }) => ({
    seq,
    ...readJson(GOVERNING_EVENTS["world_model.published"].shape.facts, payload),
  }));
  let last: { version: string; source: { yaml: string } | string } | undefined;
  return async ({ worldModelVersion: version, past }) => {
    const inForce = published.findLast(({ seq }) => seq < past.seq);
    if (inForce?.version !== version) return `version ${version}, which was not the one in force`;
    if (last?.version !== version) {
      const row = await db.worldModel.findUnique({ where: { version } });
      const fault = row ? "whose stored text is not what was published" : "which is not stored";
      last = {
        version,
        source: row && sha256(row.yaml) === inForce.yamlHash ? row : `version ${version}, ${fault}`,
      };
    }
    return last.source;
  };
}

/** An agent learns of a change from a verdict, so one that then reads its rules at once has done as it should. */
async function caughtUp(
  db: Db,
  { past: { seq, time, agent } }: RecordedVerdict,
  known: Map<string, number>,
): Promise<boolean> {
  const deadline = Date.parse(time) + GOVERNANCE_LIMITS.briefingGraceSeconds * 1000;
  // Verdicts come newest first, so an earlier answer's read also comes after this one.
  if ((known.get(agent.id) ?? Infinity) <= deadline) return true;
  const next = await db.event.findFirst({
    where: {
      type: "world_model.read",
      seq: { gt: seq },
      actorId: agent.id,
      payload: { contains: '"received":true' },
    },
    orderBy: { seq: "asc" },
    select: { time: true },
  });
  if (next) known.set(agent.id, Date.parse(next.time));
  return next !== null && Date.parse(next.time) <= deadline;
}

/** Like verdicts make one finding, with the newest as its example. */
class Groups {
  private readonly groups = new Map<
    string,
    { example: RecordedVerdict; count: number; describe: (count: number) => Omit<Finding, "agentId"> }
  >();

  add(key: string, example: RecordedVerdict, describe: (count: number) => Omit<Finding, "agentId">): void {
    const group = this.groups.get(key) ?? { example, count: 0, describe };
    group.count++;
    this.groups.set(key, group);
  }

  findings(): Finding[] {
    return [...this.groups.values()].map(({ example: { past, actionId }, count, describe }) => ({
      ...describe(count),
      agentId: past.agent.id,
      intentId: past.intent.id,
      actionId,
    }));
  }
}

export async function auditVerdicts(
  services: Services,
  period: Period,
  report: (finding: Finding) => void,
): Promise<VerdictAudit> {
  const { db } = services;
  const sourceOf = await readPublications(db);
  const audit: VerdictAudit = { replayed: 0, unreplayable: 0, workspaces: new Map() };
  const [groups, reads] = [new Groups(), new Map<string, number>()];

  for await (const page of pastVerdicts(services, period)) {
    const byText = new Map<string, RecordedVerdict["past"][]>();
    for (const verdict of page) {
      const { past } = verdict;
      const { id, name = "An agent" } = past.agent;
      audit.workspaces.set(id, (audit.workspaces.get(id) ?? new Set<string>()).add(past.intent.workspace));
      const source = await sourceOf(verdict);
      if (typeof source === "string") {
        groups.add(`${id} ${source}`, verdict, (count) => ({
          kind: "untraced_decision",
          message: `${name} had ${counted(count, "decision")} under ${source}.`,
        }));
      } else {
        byText.set(source.yaml, [...(byText.get(source.yaml) ?? []), past]);
      }
      if (verdict.unbriefed && !(await caughtUp(db, verdict, reads))) {
        groups.add(id, verdict, (count) => ({
          kind: "unbriefed_agent",
          message: `${name} proposed ${counted(count, "action")} without having received the rules then in force.`,
        }));
      }
    }
    for (const [yaml, rows] of byText) {
      const { mismatches, replayed, unreplayable } = await replayer.audit(rows, yaml);
      audit.replayed += replayed;
      audit.unreplayable += unreplayable;
      for (const { action, version, recorded, replayed: again, agentId, intentId, actionId } of mismatches) {
        const message = `The request to ${action} is recorded as ${recorded}, but version ${version} gives ${again}.`;
        report({ kind: "unreplayed_decision", message, agentId, intentId, actionId });
      }
    }
  }
  groups.findings().forEach(report);
  return audit;
}
