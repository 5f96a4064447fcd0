import { formatCount } from "../../../engine/counted";
import type { ReportSource } from "../../exports/export-source";
import { describePeriod } from "./words";

/** What ties a report to its export. */
export function particularsOf(source: ReportSource, clock: (time: string) => string): [string, string][] {
  const { ref, range, counts, contents, exportedBy, exportedAt, keyFingerprint } = source;
  const erased = counts.erased > 0 ? `. The content of ${formatCount(counts.erased)} was erased` : "";
  const events = `${formatCount(counts.events)}, from seq ${range.firstSeq} to ${range.lastSeq}${erased}`;
  return [
    ["Period", describePeriod(source, clock)],
    ["Time zone", contents.timeZone],
    ["Events", counts.events === 0 ? "None" : events],
    ["Filters", "None"],
    ["Export", ref],
    ["Exported by", exportedBy.name],
    ["Exported at", clock(exportedAt)],
    ["Sample seed", contents.sampleSeed],
    ["Sample size", `${contents.sampleSize} of each population`],
    ["Signing key", keyFingerprint],
  ];
}
