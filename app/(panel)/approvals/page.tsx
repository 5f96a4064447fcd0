import { History } from "lucide-react";
import type { Metadata } from "next";
import Link from "next/link";
import type { ReactNode } from "react";
import { load } from "@/app/_server/call";
import { loadTeams } from "@/app/_server/directory";
import { oneOf, readQuery, type PageProps } from "@/app/_server/query";
import { ApprovalList } from "@/components/approvals/approval-list";
import { LiveInbox } from "@/components/approvals/live-inbox";
import { OUTCOMES } from "@/components/approvals/outcomes";
import { withQuery } from "@/components/ui/address";
import { FilterBar } from "@/components/ui/filter-bar";
import { namedOptions } from "@/components/ui/options";
import { Card, EmptyState, PageHeader } from "@/components/ui/page";
import { PAGE_SIZE, Pager } from "@/components/ui/pager";
import { segmentClasses, Segmented } from "@/components/ui/segmented";

export const metadata: Metadata = { title: "Approvals" };

const CLOSED = ["approved", "rejected", "expired", "withdrawn"] as const;

async function Waiting({ team }: { team?: string }): Promise<ReactNode> {
  const inbox = await load("getInbox", { limit: PAGE_SIZE, teamId: team });
  return (
    <Card flush>
      <LiveInbox initial={inbox} limit={PAGE_SIZE} teamId={team} />
    </Card>
  );
}

async function Closed(query: {
  status: (typeof CLOSED)[number];
  team?: string;
  cursor?: string;
}): Promise<ReactNode> {
  const { items, nextCursor } = await load("listApprovals", {
    ...query,
    teamId: query.team,
    limit: PAGE_SIZE,
  });
  return (
    <>
      <Card flush>
        {items.length > 0 ? (
          <ApprovalList approvals={items} />
        ) : (
          <EmptyState
            icon={History}
            title={`No ${OUTCOMES[query.status].label.toLowerCase()} requests or actions`}
          />
        )}
      </Card>
      <Pager path="/approvals" query={query} nextCursor={nextCursor} />
    </>
  );
}

export default async function ApprovalsPage(props: PageProps): Promise<ReactNode> {
  const query = await readQuery(props);
  const status = oneOf(CLOSED, query.status);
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
        lead="Highest risk first, then whatever expires soonest. Unanswered means refused."
      />
      <div className="flex flex-wrap items-end gap-x-4 gap-y-2">
        <Segmented label="Status">
          {[undefined, ...CLOSED].map((each) => (
            <Link
              key={each ?? "pending"}
              href={withQuery("/approvals", { status: each, team })}
              aria-current={each === status ? "page" : undefined}
              className={segmentClasses(each === status)}
            >
              {OUTCOMES[each ?? "pending"].label}
            </Link>
          ))}
        </Segmented>
        {(teams.length > 0 || team) && (
          <div className="grow">
            <FilterBar
              values={{ team }}
              kept={{ status }}
              filters={[{ name: "team", label: "Team", options: queues }]}
            />
          </div>
        )}
      </div>
      {team === "mine" && (
        <p className="text-muted text-sm">
          Those of your teams and your own agents, and all that have escalated.
        </p>
      )}
      {status ? <Closed status={status} team={team} cursor={query.cursor} /> : <Waiting team={team} />}
    </>
  );
}
