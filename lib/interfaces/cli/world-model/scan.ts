import type { ScanView } from "../../../features/world-model/scans/scans";
import { CommandError } from "../../../platform/errors";
import { field, localTime } from "../everyday/layout";
import type { Verb } from "../everyday/run-verb";
import { pollUntil, secondsToWait } from "./wait";

function describeScan({ id, since, report, findings = 0 }: ScanView): string[] {
  const head = [...field("Scan", id), ...field("Since", localTime(since))];
  if (!report) return head;
  const unlisted = findings - report.findings.length;
  return [
    ...head,
    ...field(
      "Verdicts",
      `${report.verdicts} traced, ${report.replayed} replayed, ${report.unreplayable} not replayable`,
    ),
    ...field("Agents", String(report.agents)),
    ...field("Workspaces", `${report.workspaces} searched, ${report.workspacesNotCovered} not covered`),
    ...field("Findings", findings === 0 ? "none" : report.findings.map(({ message }) => message)),
    ...field("", unlisted > 0 && `and ${unlisted} more`),
    ...field("Unattested", report.unattested.join(", ")),
  ];
}

function failureOf({ state, findings }: ScanView): string | undefined {
  if (state === "running") return "The scan is still running. Run this again to go on waiting for it.";
  return findings ? `The scan found hidden state. Findings: ${findings}.` : undefined;
}

export const scan: Verb<{ days?: string; wait: string }> = async ({ api }, { days, wait }) => {
  const seconds = secondsToWait(wait);
  if (days !== undefined && !/^\d+$/.test(days)) throw new CommandError("--days must be a whole number.", 2);
  const { id } = await api("startScan", { days: days === undefined ? undefined : Number(days) });
  const found = await pollUntil(
    () => api("getScan", { id }),
    ({ state }) => state !== "running",
    seconds,
  );
  return { answer: found, lines: () => describeScan(found), failure: failureOf(found) };
};
