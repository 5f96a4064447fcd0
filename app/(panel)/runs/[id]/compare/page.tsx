import { ChevronLeft, ChevronRight, GitCompareArrows } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { call, load, requireViewer } from "@/app/_server/call";
import { readQuery, type PageProps } from "@/app/_server/query";
import { Comparison } from "@/components/runs/comparison";
import { pageOfRun } from "@/components/runs/origins";
import { RunList } from "@/components/runs/run-list";
import { withQuery } from "@/components/ui/address";
import { ButtonLink } from "@/components/ui/button";
import { FilterBar } from "@/components/ui/filter-bar";
import { Notice } from "@/components/ui/notice";
import { Card, EmptyState, PageHeader } from "@/components/ui/page";
import { PAGE_SIZE, Pager } from "@/components/ui/pager";
import { counted, formatCount } from "@/components/ui/words";

export const metadata: Metadata = { title: "Compare runs" };

const LEFT_OUT = "Times, outputs and the content of files are not compared.";

interface Props {
  id: string;
  path: string;
  cursor: string | undefined;
}

async function Candidates({ id, path, cursor }: Props): Promise<ReactNode> {
  const { items, nextCursor } = await load("listRuns", { cursor, limit: PAGE_SIZE });
  const others = items.filter((run) => run.id !== id);
  return (
    <>
      <Card title="Choose the other run" flush>
        {others.length > 0 ? (
          <RunList runs={others} hrefOf={(run) => withQuery(path, { with: run.ref ?? run.id })} />
        ) : (
          <EmptyState icon={GitCompareArrows} title="There is no other run yet" />
        )}
      </Card>
      <Pager path={path} query={{ cursor }} nextCursor={nextCursor} />
    </>
  );
}

async function Compared({ id, path, cursor, other }: Props & { other: string }): Promise<ReactNode> {
  const answer = await call("compareRuns", { id, with: other, cursor });
  if (!answer.ok) return <Notice tone="bad" role="alert" title={answer.problem.detail} />;
  const { compared, firstDivergence, differing, total, previousCursor, nextCursor } = answer.value;
  const noun = compared === "actions" ? "action" : "step";
  return (
    <>
      {firstDivergence === null ? (
        <Notice
          tone={total > 0 ? "good" : "neutral"}
          title={
            total > 0
              ? `The runs are alike in their ${counted(total, noun)}`
              : "Neither run has done anything yet"
          }
        >
          {total > 0 && LEFT_OUT}
        </Notice>
      ) : (
        <Notice tone="warn" title={`They first part at ${noun} ${formatCount(firstDivergence + 1)}`}>
          They differ in {formatCount(differing)} of {counted(total, noun)}. {LEFT_OUT}
        </Notice>
      )}
      <Card flush>
        <Comparison compared={answer.value} />
      </Card>
      <nav aria-label="Pages" className="flex gap-2 empty:hidden">
        {previousCursor !== null && (
          <ButtonLink href={withQuery(path, { with: other, cursor: previousCursor })}>
            <ChevronLeft aria-hidden /> Earlier
          </ButtonLink>
        )}
        {nextCursor !== null && (
          <ButtonLink href={withQuery(path, { with: other, cursor: nextCursor })} className="ml-auto">
            Later <ChevronRight aria-hidden />
          </ButtonLink>
        )}
      </nav>
    </>
  );
}

export default async function CompareRunsPage(props: PageProps): Promise<ReactNode> {
  await requireViewer();
  const run = await load("getRun", await props.params);
  const { with: other, cursor } = await readQuery(props);
  const shared = { id: run.id, path: `/runs/${run.id}/compare`, cursor };
  return (
    <>
      <PageHeader
        back={{ href: pageOfRun(run), label: run.ref ?? "Run" }}
        title="Compare runs"
        lead="Two runs side by side, from where they first part."
        actions={other !== undefined && <ButtonLink href={shared.path}>Choose another run</ButtonLink>}
      />
      {other === undefined && (
        <FilterBar values={{}} filters={[{ name: "with", label: "Other run", placeholder: "Ref or id" }]} />
      )}
      {other === undefined ? <Candidates {...shared} /> : <Compared {...shared} other={other} />}
    </>
  );
}
