import clsx from "clsx";
import { History } from "lucide-react";
import type { Metadata } from "next";
import Link from "next/link";
import type { ReactNode } from "react";
import { load } from "@/app/_server/call";
import { loadTeams } from "@/app/_server/directory";
import { oneOf, readQuery, type PageProps } from "@/app/_server/query";
import { ApprovalList } from "@/components/approvals/approval-list";
import { KINDS } from "@/components/approvals/kinds";
import { LiveInbox } from "@/components/approvals/live-inbox";
import { OUTCOMES } from "@/components/approvals/outcomes";
import { RowKeys } from "@/components/keyboard/row-keys";
import { withQuery } from "@/components/ui/address";
import { FilterBar } from "@/components/ui/filter-bar";
import { namedOptions, optionsOf } from "@/components/ui/options";
import { Card, EmptyState, PageHeader } from "@/components/ui/page";
import { PAGE_SIZE, Pager } from "@/components/ui/pager";
import { segmentClasses, Segmented } from "@/components/ui/segmented";

export const metadata: Metadata = { title: "Approvals" };

const LISTS = ["approved", "rejected", "expired", "withdrawn", "all"] as const;
const LABELS = { ...OUTCOMES, all: { label: "All" } };

type Kind = keyof typeof KINDS;

async function Waiting({ team, kind }: { team?: string; kind?: Kind }): Promise<ReactNode> {
  const inbox = await load("getInbox", { limit: PAGE_SIZE, teamId: team, kind });
  return (
    <Card flush>
      <LiveInbox initial={inbox} limit={PAGE_SIZE} teamId={team} kind={kind} />
    </Card>
  );
}

async function Past(query: {
  status: (typeof LISTS)[number];
  team?: string;
  kind?: Kind;
  cursor?: string;
}): Promise<ReactNode> {
  const { items, nextCursor } = await load("listApprovals", {
    ...query,
    status: query.status === "all" ? undefined : query.status,
    teamId: query.team,
    limit: PAGE_SIZE,
  });
  return (
    <>
      <Card flush>
        {items.length > 0 ? (
          <RowKeys>
            <ApprovalList approvals={items} />
          </RowKeys>
        ) : (
          <EmptyState
            icon={History}
            title={
              query.status === "all"
                ? "Nothing has needed approval"
                : `No ${OUTCOMES[query.status].label.toLowerCase()} requests or actions`
            }
          />
        )}
      </Card>
      <Pager path="/approvals" query={query} nextCursor={nextCursor} />
    </>
  );
}

export default async function ApprovalsPage(props: PageProps): Promise<ReactNode> {
  const query = await readQuery(props);
  const status = oneOf(LISTS, query.status);
  const kind = oneOf(Object.keys(KINDS) as Kind[], query.kind);
  const teams = namedOptions(await loadTeams());
  const queues = [{ value: "mine", label: "My teams" }, ...teams, { value: "none", label: "No team" }];
  const team = oneOf(
    queues.map(({ value }) => value),
    query.team,
  );
  return (
    <>
      <PageHeader
        title="Approvals"
        lead={
          status
            ? `${status === "all" ? "All that was asked" : "What no longer waits"}, newest first.`
            : "Highest risk first, then what is urgent or expires soonest. Unanswered means refused."
        }
      />
      <div className="flex flex-wrap items-end gap-x-4 gap-y-2">
        <Segmented label="Status">
          {[undefined, ...LISTS].map((each) => (
            <Link
              key={each ?? "pending"}
              href={withQuery("/approvals", { status: each, team, kind })}
              aria-current={each === status ? "page" : undefined}
              className={clsx(segmentClasses(each === status), "max-sm:px-1.5")}
            >
              {LABELS[each ?? "pending"].label}
            </Link>
          ))}
        </Segmented>
        <div className="grow">
          <FilterBar
            values={{ team, kind }}
            kept={{ status }}
            filters={[
              { name: "kind", label: "Kind", options: optionsOf(KINDS) },
              ...(teams.length > 0 || team ? [{ name: "team", label: "Team", options: queues }] : []),
            ]}
          />
        </div>
      </div>
      {team === "mine" && (
        <p className="text-muted text-sm">
          Those of your teams and your own agents, and all that have escalated.
        </p>
      )}
      {status ? (
        <Past status={status} team={team} kind={kind} cursor={query.cursor} />
      ) : (
        <Waiting team={team} kind={kind} />
      )}
    </>
  );
}
