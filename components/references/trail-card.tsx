import Link from "next/link";
import type { ReactNode } from "react";
import { STATUSES } from "@/components/intents/statuses";
import { withQuery } from "@/components/ui/address";
import { Badge } from "@/components/ui/badge";
import { Code, Exact } from "@/components/ui/code";
import { Fact, Facts, ListFact } from "@/components/ui/facts";
import { Card } from "@/components/ui/page";
import { RiskBadge } from "@/components/ui/risk-badge";
import { Time } from "@/components/ui/time";
import { counted } from "@/components/ui/words";
import type { Trail } from "@/lib/features/references/intent-trail";
import { ReferenceRow } from "./reference-row";

function To({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <Link href={href} prefetch={false} className="link">
      {children}
    </Link>
  );
}

function approvalsOf({ ref, approvals, moreApprovals }: Trail): ReactNode[] {
  const shown = approvals.map(({ id, kind, status, riskLevel, approverNames }) => (
    <span key={id}>
      <To href={`/approvals/${id}`}>
        A {riskLevel}-risk {kind === "intent" ? "request" : kind}
      </To>
      : {status}
      {approverNames.length > 0 &&
        `${status === "approved" ? "" : ", though approved"} by ${approverNames.join(" and ")}`}
    </span>
  ));
  const earlier = (
    <To key="more" href={withQuery("/audit", { intentId: ref, type: "approval" })}>
      and {moreApprovals} earlier
    </To>
  );
  return moreApprovals > 0 ? [...shown, earlier] : shown;
}

function changesOf({ id, changes, hasMoreChanges, observed }: Trail): ReactNode[] {
  if (changes.length === 0)
    return [observed ? "None were recorded." : "Remit cannot see a remote agent’s files."];
  const shown = changes.map(({ actionId, at, count, paths }) => (
    <span key={actionId}>
      <To href={`/intents/${id}?action=${actionId}#timeline`}>{counted(count, "change")}</To>{" "}
      <span className="text-muted text-xs">
        <Time iso={at} />
      </span>
      <span className="block">
        <Code>{paths.join(", ")}</Code>
      </span>
    </span>
  ));
  const earlier = (
    <To key="more" href={`/intents/${id}#timeline`}>
      and earlier ones
    </To>
  );
  return hasMoreChanges ? [...shown, earlier] : shown;
}

/** An intent that a reference led to, with its approvals and its changes. */
export function TrailCard({ trail }: { trail: Trail }): ReactNode {
  const {
    id,
    ref,
    what,
    status,
    riskLevel,
    agentName,
    requesterName,
    createdAt,
    approvedAt,
    approvedByName,
  } = trail;
  const badges = (
    <span className="flex gap-1.5">
      <Badge {...STATUSES[status]} />
      <RiskBadge level={riskLevel} />
    </span>
  );
  return (
    <Card title={ref} aside={badges}>
      <Facts>
        <Fact label="Intent">
          <To href={`/intents/${id}`}>
            <Exact text={what} />
          </To>
          <span className="text-muted block text-xs">
            <bdi>{agentName}</bdi>
            {requesterName && (
              <>
                , for <bdi>{requesterName}</bdi>
              </>
            )}{" "}
            · <Time iso={createdAt} /> · <To href={withQuery("/audit", { intentId: ref })}>Its events</To>
          </span>
        </Fact>
        <ListFact
          label="Found by"
          items={trail.matched.map((reference) => (
            <ReferenceRow key={reference.value} reference={reference} />
          ))}
        />
        <Fact label="Approved">
          {approvedAt ? (
            <>
              By <bdi>{approvedByName}</bdi>, <Time iso={approvedAt} />
            </>
          ) : (
            "No"
          )}
        </Fact>
        <ListFact label="Approvals" items={approvalsOf(trail)} />
        <ListFact label="Changes" items={changesOf(trail)} />
      </Facts>
    </Card>
  );
}
