import type { Metadata } from "next";
import Link from "next/link";
import type { ReactNode } from "react";
import { load } from "@/app/_server/call";
import type { PageProps } from "@/app/_server/query";
import { KeepCurrent } from "@/components/shell/keep-current";
import { RawRecord } from "@/components/ui/code";
import { Annotated, Fact, Facts } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import { Card, PageHeader } from "@/components/ui/page";
import { RelativeTime, Time } from "@/components/ui/time";
import { counted, formatCount } from "@/components/ui/words";
import { Findings } from "@/components/world-model/health/findings";

export const metadata: Metadata = { title: "Scan for hidden state" };

export default async function ScanPage({ params }: PageProps): Promise<ReactNode> {
  const {
    report,
    findings = 0,
    since,
    createdAt,
    requesterId,
    requesterName,
  } = await load("getScan", await params);
  return (
    <>
      <PageHeader
        back={{ href: "/world-model/health", label: "Health" }}
        title="Scan for hidden state"
        lead={
          <>
            {requesterId === "system" ? "Started on schedule" : `Started by ${requesterName}`}{" "}
            <RelativeTime iso={createdAt} />. It reaches back to <Time iso={since} />.
          </>
        }
      />
      {!report && (
        <>
          <Notice role="status" title="The scan is running…" />
          <KeepCurrent busy />
        </>
      )}
      {report && (
        <>
          <Notice
            role="status"
            tone={findings > 0 ? "warn" : "good"}
            title={
              findings > 0
                ? `It has ${counted(findings, "finding")}.${report.escalated ? " It was escalated." : ""}`
                : "It found no hidden state."
            }
          />
          <Findings report={report} />
          <Card title="What it covered">
            <Facts>
              <Fact label="Model">Version {report.version}</Fact>
              <Fact label="Decisions">
                <Annotated
                  note={
                    report.unreplayable > 0 &&
                    `${formatCount(report.unreplayable)} could only be traced: another release made them, or they rest on what the log does not keep.`
                  }
                >
                  {formatCount(report.verdicts)} by {counted(report.agents, "agent")}, of which{" "}
                  {formatCount(report.replayed)} replayed
                </Annotated>
              </Fact>
              <Fact label="Workspaces">
                <Annotated
                  note={
                    report.workspacesNotCovered > 0 &&
                    `${formatCount(report.workspacesNotCovered)} not covered: remote, gone, or too large to search whole.`
                  }
                >
                  {formatCount(report.workspaces)} searched
                </Annotated>
              </Fact>
              <Fact label="Not attested">
                {report.unattested.length > 0 && (
                  <Link href="/world-model?kind=unattested" prefetch={false} className="link">
                    {counted(report.unattested.length, "rule")} in prose
                  </Link>
                )}
              </Fact>
            </Facts>
            <RawRecord record={report} />
          </Card>
        </>
      )}
    </>
  );
}
