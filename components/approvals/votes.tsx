import type { ReactNode } from "react";
import { Annotated, Fact, Facts, ListFact } from "@/components/ui/facts";
import { RelativeTime } from "@/components/ui/time";
import type { ApprovalView } from "@/lib/features/approvals/approval-view";
import { approvalsSoFar } from "./outcomes";

/** Drawn only where it says more than the outcome does. */
export function Votes({ approval }: { approval: ApprovalView }): ReactNode {
  const { quorum, votes } = approval;
  if (quorum === 1) return null;
  const given = approvalsSoFar(approval);
  const items = votes.map(({ name, role, decision, counts, reason, createdAt }, index) => (
    <Annotated
      key={index}
      note={
        counts ? reason : "No longer counts: the request has been narrowed, or they may no longer decide it."
      }
    >
      {name} ({role}) {decision === "approve" ? "approved" : "refused"} <RelativeTime iso={createdAt} />
    </Annotated>
  ));
  return (
    <Facts>
      <Fact label="Quorum">
        <span className="flex items-center gap-2">
          <span className="flex gap-0.5" aria-hidden>
            {Array.from({ length: quorum }, (_, index) => (
              <span
                key={index}
                className={`h-1.5 w-6 rounded-full ${index < given ? "bg-accent-solid" : "bg-line-strong"}`}
              />
            ))}
          </span>
          {given} of {quorum} approvals
        </span>
      </Fact>
      <ListFact label="Votes" items={items} />
    </Facts>
  );
}
