import { Download } from "lucide-react";
import { cache, type ReactNode } from "react";
import { load } from "@/app/_server/call";
import type { PageProps } from "@/app/_server/query";
import { titledBy } from "@/app/_server/title";
import { DeleteExport } from "@/components/exports/delete-export";
import { ExportContents, HowToVerify } from "@/components/exports/export-summary";
import { describePeriod, isUnfinished } from "@/components/exports/words";
import { LinksCard } from "@/components/links/links-card";
import { formatBytes } from "@/components/running/format";
import { KeepCurrent } from "@/components/shell/keep-current";
import { DownloadButton } from "@/components/ui/button";
import { RawRecord } from "@/components/ui/code";
import { Annotated, Fact, Facts } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import { Card, PageHeader } from "@/components/ui/page";
import { ProgressBar } from "@/components/ui/progress-bar";
import { RelativeTime, Time } from "@/components/ui/time";
import { counted, formatCount } from "@/components/ui/words";
import { describeContents } from "@/lib/engine/audit/contents";
import type { ExportView } from "@/lib/features/exports/export-view";

const loadExport = cache((id: string) => load("getExport", { id }));

export const generateMetadata = titledBy(loadExport, ({ ref }) => `Export ${ref}`);

const WHY_DROPPED: Record<string, string> = {
  deleted: "It was deleted or called off.",
  expired: "It has expired.",
  delivered: "It was delivered through the API.",
  erasure: "Content in it has been erased since.",
};

function Standing({ view: { state, progress, cause = "", summary } }: { view: ExportView }): ReactNode {
  const percent = Math.floor(progress * 100);
  if (state === "failed")
    return (
      <Notice tone="bad" role="alert" title="The export failed">
        {cause}
      </Notice>
    );
  if (state === "dropped")
    return (
      <Notice title="The server keeps no copy">
        {WHY_DROPPED[cause]} A copy that was downloaded still verifies, and the period can be exported again.
      </Notice>
    );
  if (summary?.finding)
    return (
      <Notice tone="bad" role="alert" title={`The log is broken at event #${summary.finding.seq}`}>
        {summary.finding.cause} The manifest says so, and this export will fail verification.
      </Notice>
    );
  if (state === "ready") return null;
  return (
    <Card>
      <p role="status" className="text-sm">
        {state === "queued" ? "Waiting for its turn…" : `Exporting, ${percent}%…`}{" "}
        <span className="text-muted">You can leave this page.</span>
      </p>
      <ProgressBar label="Export" done={percent} total={100} />
      <KeepCurrent busy />
    </Card>
  );
}

export default async function ExportPage({ params }: PageProps): Promise<ReactNode> {
  const view = await loadExport((await params).id);
  const { id, ref, state, period, contents, summary, createdAt, expiresAt } = view;
  return (
    <>
      <PageHeader
        back={{ href: "/audit/exports", label: "Exports" }}
        title={describePeriod(period, contents.timeZone)}
        lead={
          <>
            {ref}, exported {view.scheduleId ? "on schedule" : `by ${view.requesterName}`}{" "}
            <RelativeTime iso={createdAt} />
          </>
        }
        actions={
          <>
            {(state === "ready" || isUnfinished(view)) && (
              <DeleteExport id={id} unfinished={isUnfinished(view)} />
            )}
            {state === "ready" && summary && (
              <DownloadButton href={`/api/v1/audit/exports/${id}/file`} variant="primary">
                <Download aria-hidden /> Download, {formatBytes(summary.bytes)}
              </DownloadButton>
            )}
          </>
        }
      />
      <Standing view={view} />
      <Card title="What it holds">
        <Facts>
          <Fact label="Events">
            {summary && (
              <Annotated
                note={
                  summary.counts.erased > 0 &&
                  `The content of ${formatCount(summary.counts.erased)} was erased.`
                }
              >
                {counted(summary.counts.events, "event")}
                {summary.counts.events > 0 && `, #${summary.range.firstSeq} to #${summary.range.lastSeq}`}
                {(period.to === null || period.to > createdAt) && ", up to the time of the export"}
              </Annotated>
            )}
          </Fact>
          <Fact label="Reports">{describeContents(contents)}</Fact>
          <Fact label="Time zone">{contents.timeZone}</Fact>
          <Fact label="Sample">
            {contents.formats.length > 0 && (
              <span className="break-words">
                {contents.sampleSize} of each population, with the seed{" "}
                <bdi className="font-mono">{contents.sampleSeed}</bdi>
              </span>
            )}
          </Fact>
          <Fact label="Kept until">{expiresAt && <Time iso={expiresAt} />}</Fact>
        </Facts>
        <RawRecord record={view} />
      </Card>
      <LinksCard kind="export" id={id} title="Exceptions in its reports" />
      {summary && <HowToVerify file={`remit-${ref}.zip`} summary={summary} />}
      {summary && <ExportContents summary={summary} />}
    </>
  );
}
