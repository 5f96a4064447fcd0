import { History } from "lucide-react";
import type { Metadata } from "next";
import Link from "next/link";
import type { ReactNode } from "react";
import { load } from "@/app/_server/call";
import { oneOf, readQuery, type PageProps } from "@/app/_server/query";
import { ApprovalList } from "@/components/approvals/approval-list";
import { LiveInbox } from "@/components/approvals/live-inbox";
import { OUTCOMES } from "@/components/approvals/outcomes";
import { withQuery } from "@/components/ui/address";
import { Card, EmptyState, PageHeader } from "@/components/ui/page";
import { PAGE_SIZE, Pager } from "@/components/ui/pager";
import { segmentClasses, Segmented } from "@/components/ui/segmented";

export const metadata: Metadata = { title: "Approvals" };

const CLOSED = ["approved", "rejected", "expired", "withdrawn"] as const;

async function Waiting(): Promise<ReactNode> {
  const inbox = await load("getInbox", { limit: PAGE_SIZE });
  return (
    <Card flush>
      <LiveInbox initial={inbox} limit={PAGE_SIZE} />
    </Card>
  );
}

async function Closed(query: { status: (typeof CLOSED)[number]; cursor?: string }): Promise<ReactNode> {
  const { items, nextCursor } = await load("listApprovals", { ...query, limit: PAGE_SIZE });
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
  return (
    <>
      <PageHeader
        title="Approvals"
        lead="Highest risk first, then whatever expires soonest. Unanswered means refused."
      />
      <Segmented label="Status">
        {[undefined, ...CLOSED].map((each) => (
          <Link
            key={each ?? "pending"}
            href={withQuery("/approvals", { status: each })}
            aria-current={each === status ? "page" : undefined}
            className={segmentClasses(each === status)}
          >
            {OUTCOMES[each ?? "pending"].label}
          </Link>
        ))}
      </Segmented>
      {status ? <Closed status={status} cursor={query.cursor} /> : <Waiting />}
    </>
  );
}
