import type { ExportSource } from "../../exports/export-source";
import { AUDIT_REPORT_LIMITS } from "../limits";

/** `approver_role` reads "Approver role". */
export const labelOf = (key: string): string =>
  key.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());

/** Gives times as `2027-01-31 09:00:00`. What is no time stays as it is. */
export function clockIn(timeZone: string): (time: string) => string {
  const format = new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "medium" });
  return (time) => (Number.isNaN(Date.parse(time)) ? time : format.format(new Date(time)));
}

export function describePeriod({ period, exportedAt }: ExportSource, show: (time: string) => string): string {
  const from = period.from === null ? "the start of the log" : show(period.from);
  if (period.to === null) return `From ${from} up to the export`;
  if (period.to <= exportedAt) return `From ${from} up to ${show(period.to)}`;
  return `From ${from} up to the export at ${show(exportedAt)} only: the period runs on to ${show(period.to)}`;
}

const CUT_MARK = " … [cut to fit a spreadsheet]";

/** No longer than a spreadsheet takes, and never cut within a character. */
export function fitCell(text: string): string {
  const { spreadsheetCellChars } = AUDIT_REPORT_LIMITS;
  if (text.length <= spreadsheetCellChars) return text;
  return text.slice(0, spreadsheetCellChars - CUT_MARK.length).replace(/[\uD800-\uDBFF]$/, "") + CUT_MARK;
}
