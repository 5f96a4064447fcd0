import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { glimpseOf } from "@/components/actions/action-parts";
import { HaltNotices } from "@/components/anomalies/halt-notices";
import { ApprovalList } from "@/components/approvals/approval-list";
import { IntentList } from "@/components/intents/intent-list";
import { FollowInbox } from "@/components/overview/follow-inbox";
import { Answer, Nothing, To } from "@/components/overview/parts";
import { stopHref, StopList } from "@/components/overview/stop-list";
import { lastDays, times } from "@/components/overview/words";
import { HeldPlanNotices } from "@/components/plans/held-plans";
import { Code, Exact } from "@/components/ui/code";
import { Card, SeeAll } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/time";
import { counted } from "@/components/ui/words";
import { reachOf } from "@/lib/engine/access/permissions";
import { HOME_LIMITS } from "@/lib/engine/home/limits";
import type { Stop } from "@/lib/features/home/list-stops";
import type { OutputOf } from "@/lib/features/use-cases";

const SHOWN = { limit: 5 };
const NOTICES = { limit: 3 };

function LatestStop({ stop }: { stop: Stop }): ReactNode {
  return (
    <span className="line-clamp-4 wrap-anywhere">
      <To href={stopHref(stop)}>
        <Code>{glimpseOf(stop.action).target}</Code>
      </To>{" "}
      was {stop.approval ? "held" : "denied"} <RelativeTime iso={stop.time} />.{" "}
      <Exact text={stop.reasons[0]?.message ?? ""} />
    </span>
  );
}

export async function EngineerView({
  cost,
  days,
}: {
  cost: OutputOf<"getOwnCost">;
  days: number;
}): Promise<ReactNode> {
  const { role } = await requireViewer();
  const [inbox, stops, recent, halts, plans] = await Promise.all([
    load("getInbox", SHOWN),
    load("listStops", {}),
    load("listIntents", SHOWN),
    load("listAnomalies", { ...NOTICES, state: "halting" }),
    load("listPlans", { ...NOTICES, held: "true" }),
  ]);
  const [latest] = stops.items;
  const { actions, interruptions, shortened } = cost;
  return (
    <>
      <Answer more={latest && <LatestStop stop={latest} />}>
        {shortened ? "Lately" : `In ${lastDays(days)}`},{" "}
        {reachOf(role, "agent:read") === "own" ? "your" : "the"} agents asked for{" "}
        <To href="/intents">{counted(actions, "action")}</To>, and{" "}
        {interruptions > 0 ? (
          <>
            waited for a person <To href="/approvals">{times(interruptions)}</To>.
          </>
        ) : (
          "never waited for a person."
        )}
      </Answer>
      <HaltNotices anomalies={halts.items} />
      <HeldPlanNotices plans={plans.items} />
      {inbox.total > 0 && (
        <Card title="Waiting for approval" aside={<SeeAll href="/approvals">All approvals</SeeAll>} flush>
          <ApprovalList approvals={inbox.items} />
        </Card>
      )}
      <div className="grid items-start gap-5 xl:grid-cols-2">
        <Card title="Held or denied, and why" flush>
          {latest ? (
            <StopList stops={stops.items} />
          ) : (
            <Nothing>
              No action was held or denied lately, in the latest {HOME_LIMITS.intentsSearched} intents.
            </Nothing>
          )}
        </Card>
        <Card title="Latest intents" aside={<SeeAll href="/intents">All intents</SeeAll>} flush>
          <IntentList intents={recent.items} />
        </Card>
      </div>
      <FollowInbox total={inbox.total} />
    </>
  );
}
