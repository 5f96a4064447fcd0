import { FRAMEWORK_NAMES, type Framework } from "../../../../engine/audit/contents";
import { EXCEPTION_KINDS, EXCEPTIONS } from "../../../../engine/audit/exceptions";
import { BLIND_SPOTS, CONTROL_SETS, NO_CLAIM } from "../../../../engine/audit/frameworks/control-sets";
import { formatCount } from "../../../../engine/counted";
import type { ExportFile } from "../../../../platform/evidence/write-export";
import { AUDIT_REPORT_LIMITS } from "../../limits";
import type { Reading } from "../../reading";
import { SAMPLE_METHOD } from "../../sample";
import { countsFor } from "../../tables/controls";
import { EXCEPTIONS_TABLE } from "../../tables/exceptions";
import { ACCESS_REVIEW, ACTIVITY } from "../../tables/records";
import type { Row, Summary, Table } from "../../tables/table";
import { particularsOf } from "../particulars";
import { clockIn, describePeriod } from "../words";
import { Pages, STYLES, type Value } from "./pages";
import { rowGrid } from "./row-grid";

interface Report {
  pages: Pages;
  reading: Reading;
  clock: (time: string) => string;
}

const cell = (text: string, style = STYLES.cell): Value[] => [[{ text, style }]];
const bySeq = (rows: Row[]): Row[] => rows.sort((one, other) => Number(one.seq) - Number(other.seq));

function pairs(pages: Pages, rows: [string, string][]): void {
  pages.grid({
    columns: [{ share: 1 }, { share: 4.2 }],
    rows: rows.map(([label, text]) => [cell(label, STYLES.strong), cell(text)]),
  });
}

function breakdownOf({ groups }: Summary): string {
  return [...groups]
    .sort(([, one], [, other]) => other.rows - one.rows)
    .map(([name, { rows }]) => `${name.replace(/[_.]/g, " ")} (${formatCount(rows)})`)
    .join(", ");
}

/** Where the rows are that the PDF leaves out. */
function whereAllAre({ reading }: Report, { name }: Table): string {
  const { formats } = reading.source.contents;
  const format = formats.find((each) => each === "csv" || each === "jsonl");
  if (format) return `All are in tables/${name}.${format}.`;
  if (formats.includes("xlsx")) return `For all, see the sheet ${name} of reports/evidence.xlsx.`;
  if (formats.includes("markdown")) return `All are in ${name.toUpperCase()}.md, under .agent.`;
  return "This export has no tables, only their events: export with CSV to have every row.";
}

function cover({ pages, reading: { source }, clock }: Report, title: string): void {
  pages.coverBand();
  pages.skip(120);
  pages.paragraph("Remit", STYLES.brand);
  pages.paragraph(title, STYLES.title);
  pages.paragraph("What AI agents were asked to do, and how they were overseen", STYLES.subtitle);
  pages.skip(90);
  pairs(pages, particularsOf(source, clock));
  pages.skip(30);
  pages.paragraph(NO_CLAIM);
  pages.paragraph(
    "It is one file of a signed export, which holds the events that it was made from. Verify the export before you rely on it: the last chapter says how.",
  );
}

async function summary({ pages, reading, clock }: Report): Promise<void> {
  pages.chapter("Summary");
  const began = await reading.log.timeAt(1);
  pages.paragraph(
    `Remit checks each action of a connected AI agent against what the agent was asked to do, has people approve what is risky, and records it all in a hash-chained log.${began ? ` The log begins at ${clock(began)}.` : ""}`,
  );
  if (reading.source.counts.events === 0)
    pages.paragraph(
      "Nothing was recorded in this period. Any rows below are of things that already stood when it began.",
    );
  const rows: Value[][][] = [];
  for (const table of [...ACTIVITY, ...ACCESS_REVIEW]) {
    const found = await reading.summaryOf(table);
    rows.push([
      cell(table.title),
      cell(formatCount(found.rows), STYLES.strong),
      cell(breakdownOf(found), STYLES.label),
    ]);
  }
  const columns = (first: string, last: string): Parameters<Pages["grid"]>[0]["columns"] => [
    { heading: first, share: 4.4 },
    { heading: "Rows", share: 1.3, isFigure: true },
    { heading: last, share: 7 },
  ];
  pages.grid({ columns: columns("Population", "Of which"), rows });
  const { groups } = await reading.summaryOf(EXCEPTIONS_TABLE);
  pages.grid({
    columns: columns("Exception", "Meaning"),
    rows: EXCEPTION_KINDS.map((kind) => [
      cell(EXCEPTIONS[kind].title),
      cell(formatCount(groups.get(kind)?.rows ?? 0), STYLES.strong),
      cell(EXCEPTIONS[kind].about, STYLES.label),
    ]),
  });
  pages.section("What Remit cannot show");
  for (const blindSpot of BLIND_SPOTS) pages.paragraph(blindSpot);
}

async function controls({ pages, reading }: Report, framework: Framework): Promise<void> {
  const set = CONTROL_SETS[framework];
  pages.chapter(`${FRAMEWORK_NAMES[framework]} controls`);
  pages.paragraph(`${set.scope} The topics are paraphrases, and not the framework's own words.`);
  for (const control of set.controls) {
    const { populations, exceptions } = await countsFor(reading, control);
    pages.section(`${control.id} · ${control.topic}`, {
      isListed: false,
      needs: 150 + 12 * (populations.length + exceptions.length),
    });
    pairs(pages, [
      ["Evidence", control.evidence],
      ["Populations", populations.join("\n")],
      ["Exceptions", exceptions.join("\n") || "No kind of exception bears on it."],
      ["Remit cannot show", control.cannotShow],
    ]);
  }
}

async function exceptions(report: Report): Promise<void> {
  const { pages, reading, clock } = report;
  const { rows, groups } = await reading.summaryOf(EXCEPTIONS_TABLE);
  pages.chapter("Exceptions");
  pages.paragraph(`${EXCEPTIONS_TABLE.about}${rows === 0 ? " There are none." : ""}`);
  for (const kind of EXCEPTION_KINDS) {
    const group = groups.get(kind);
    if (!group) continue;
    pages.section(`${EXCEPTIONS[kind].title} (${formatCount(group.rows)})`, { isListed: false });
    const cut = ` Only ${group.first.length} are shown. ${whereAllAre(report, EXCEPTIONS_TABLE)}`;
    pages.paragraph(EXCEPTIONS[kind].about + (group.first.length < group.rows ? cut : ""), STYLES.note);
    pages.grid(rowGrid(EXCEPTIONS_TABLE, bySeq([...group.first]), clock));
  }
}

async function records(report: Report, table: Table): Promise<void> {
  const { pages, reading, clock } = report;
  const { rows, groups, sample } = await reading.summaryOf(table);
  const shown = table.listed
    ? [...groups.values()].flatMap(({ first }) => first)
    : sample.slice(0, AUDIT_REPORT_LIMITS.pdfSampledRows).map(({ item }) => item);
  const how = table.listed ? "the first of each kind" : "those with the lowest keys in the sample";
  const some = `Of ${formatCount(rows)}, this shows ${shown.length}: ${how}. ${whereAllAre(report, table)}`;
  const all = ["There are none.", "There is one."][rows] ?? `All ${formatCount(rows)} are shown.`;
  pages.section(table.title, { needs: rows === 0 ? 70 : 170 });
  pages.paragraph(`${table.about} ${shown.length < rows ? some : all}`, STYLES.note);
  pages.grid(rowGrid(table, bySeq(shown), clock));
}

function method({ pages, reading: { source } }: Report): void {
  pages.chapter("Checking this report");
  pages.section("That the populations are complete", { isListed: false });
  pages.paragraph(
    "The export holds every event of the period in events.jsonl, each chained by its hash to the one before. A signed manifest lists every file, this one included. Get the public key from the organisation by another way than the export, and run this, with no server and no network:",
  );
  pages.paragraph("remit audit verify EXPORT.zip --public-key KEY-FILE", { ...STYLES.code, size: 8.5 });
  pages.paragraph(
    "Each row names its event by seq. Where something began before the period, that event belongs to an earlier period’s export. The key's SHA-256 fingerprint is on the cover.",
  );
  pages.section("Drawing the sample again", { isListed: false, needs: 120 });
  pages.paragraph(
    `${SAMPLE_METHOD} The seed is on the cover, and this export draws up to ${source.contents.sampleSize} rows of each population. This gives the key of the intent at seq 42:`,
  );
  pages.paragraph(String.raw`printf '%s\n%s\n%s' "$SEED" intents 42 | sha256sum`, {
    ...STYLES.code,
    size: 8.5,
  });
  pages.paragraph(
    "Whoever chooses the seed can try several. For a sample that nobody picked, the auditor names the seed.",
  );
  pages.section("Reading the text", { isListed: false, needs: 90 });
  pages.paragraph(
    "Secrets were redacted before anything was stored. “erased” stands for content that is no longer kept. A value that is cut short is whole in its event. A character that is invisible, or that this report has no glyph for, is given by its number, as in ‹U+202E›.",
  );
}

/** One framework's report, which stands by itself. Without a framework, it is all but the controls. */
export async function pdfFile(reading: Reading, framework?: Framework): Promise<ExportFile> {
  const { source } = reading;
  const title = framework ? `${FRAMEWORK_NAMES[framework]} evidence` : "Audit evidence";
  const clock = clockIn(source.contents.timeZone);
  const pages = await Pages.open({
    Title: `${title}, ${source.ref}`,
    Subject: describePeriod(source, clock),
    Creator: "Remit",
    CreationDate: new Date(source.exportedAt),
  });
  const report = { pages, reading, clock };
  cover(report, title);
  pages.reserveContents();
  await summary(report);
  if (framework) await controls(report, framework);
  await exceptions(report);
  pages.chapter("Populations and samples");
  for (const table of ACTIVITY) await records(report, table);
  pages.chapter("Access review");
  for (const table of ACCESS_REVIEW) await records(report, table);
  method(report);
  const bytes = await pages.finish(`${title} · ${source.ref} · Times are in ${source.contents.timeZone}`);
  return { path: `reports/${framework ?? "evidence"}.pdf`, chunks: [bytes] };
}
