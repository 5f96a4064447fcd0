import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { HaltNotices } from "@/components/anomalies/halt-notices";
import { ApprovalList } from "@/components/approvals/approval-list";
import { IntentList } from "@/components/intents/intent-list";
import { FollowInbox } from "@/components/overview/follow-inbox";
import { Answer, Listed, Nothing, To } from "@/components/overview/parts";
import { atLeast } from "@/components/overview/words";
import { PlanList } from "@/components/plans/plan-list";
import { BlockNotice } from "@/components/sessions/block-notice";
import { Card, SeeAll } from "@/components/ui/page";
import { capitalise } from "@/lib/engine/capture/prose";
import { ScanWarning } from "../world-model/scan-warning";
import { loadWaiting } from "./load-waiting";

const SHOWN = 5;
const NOTICES_SHOWN = 3;
/** Past this, a count says "at least". */
const COUNTED = { limit: 20 };
const RUNNERS_READ = 200;

interface Matter {
  noun: string;
  href: string;
  count: number;
  hasMore: boolean;
}

function matter(noun: string, href: string, page: { items: unknown[]; nextCursor?: string | null }): Matter {
  return { noun, href, count: page.items.length, hasMore: Boolean(page.nextCursor) };
}

function linksTo(matters: Matter[], { startsSentence = false } = {}): ReactNode[] {
  return matters
    .filter(({ count }) => count > 0)
    .map(({ noun, href, count, hasMore }, at) => {
      const words = atLeast(count, noun, hasMore);
      return (
        <To key={noun} href={href}>
          {startsSentence && at === 0 ? capitalise(words) : words}
        </To>
      );
    });
}

export async function OperatorView({ hasWork }: { hasWork: boolean }): Promise<ReactNode> {
  const { role } = await requireViewer();
  const [waiting, halts, plans, blocked, anomalies, health, runners, running, recent] = await Promise.all([
    loadWaiting(),
    load("listAnomalies", { ...COUNTED, state: "halting" }),
    load("listPlans", { ...COUNTED, held: "true" }),
    load("listAgentSessions", { ...COUNTED, blocked: "true" }),
    load("listAnomalies", { ...COUNTED, state: "open", days: 7 }),
    load("getNotificationHealth", {}),
    load("listRunners", { limit: RUNNERS_READ }),
    load("listIntents", { limit: SHOWN, status: "executing" }),
    // Enough to fill its card once those that are shown as running are left out.
    load("listIntents", { limit: 2 * SHOWN }),
  ]);
  const rest = recent.items.filter(({ id }) => !running.items.some((intent) => intent.id === id));
  const { mine, total, hasMore } = waiting;
  const halted = new Map(halts.items.map((anomaly) => [anomaly.agentSessionId, anomaly]));
  const urgent = [
    { noun: "approval", href: "/approvals", count: mine.length, hasMore },
    matter("halted run", "/anomalies?state=halting", { ...halts, items: [...halted.values()] }),
    matter("held plan", "/plans?status=held", plans),
    matter("blocked session", "/sessions?blocked=true", blocked),
  ];
  const needs = linksTo(urgent, { startsSentence: true });
  const isOne = urgent.reduce((sum, { count }) => sum + count, 0) === 1;
  const others = linksTo([
    matter("failing notification channel", "/notifications?outcome=failed", {
      items: health.failingChannels,
    }),
    matter("absent runner", "/agents", {
      ...runners,
      items: runners.items.filter(({ connected }) => !connected),
    }),
    matter("open anomaly", "/anomalies?state=open", anomalies),
    { noun: "other approval", href: "/approvals", count: total - mine.length, hasMore: false },
  ]);

  return (
    <>
      {(hasWork || needs.length + others.length > 0) && (
        <Answer
          more={
            others.length > 0 && (
              <>
                Also worth a look: <Listed items={others} />.
              </>
            )
          }
        >
          {needs.length > 0 ? (
            <>
              <Listed items={needs} /> {isOne ? "needs" : "need"} you.
            </>
          ) : hasMore ? (
            "The most urgent approvals are for others to decide."
          ) : (
            "Nothing needs you now."
          )}
        </Answer>
      )}
      <HaltNotices anomalies={[...halted.values()].slice(0, NOTICES_SHOWN)} />
      {blocked.items.slice(0, NOTICES_SHOWN).map((session) => (
        <BlockNotice key={session.id} session={session} role={role} named />
      ))}
      <ScanWarning />
      {mine.length > 0 && (
        <Card title="Waiting for approval" aside={<SeeAll href="/approvals">All approvals</SeeAll>} flush>
          <ApprovalList approvals={mine.slice(0, SHOWN)} />
        </Card>
      )}
      {plans.items.length > 0 && (
        <Card
          title="Plans held for a person"
          aside={<SeeAll href="/plans?status=held">All held plans</SeeAll>}
          flush
        >
          <PlanList plans={plans.items.slice(0, SHOWN)} />
        </Card>
      )}
      {hasWork && (
        <div className="grid items-start gap-5 xl:grid-cols-2">
          <Card
            title="Running now"
            aside={<SeeAll href="/intents?status=executing">All running</SeeAll>}
            flush
          >
            {running.items.length > 0 ? (
              <IntentList intents={running.items} />
            ) : (
              <Nothing>No intent is running.</Nothing>
            )}
          </Card>
          <Card title="Other recent intents" aside={<SeeAll href="/intents">All intents</SeeAll>} flush>
            {rest.length > 0 ? (
              <IntentList intents={rest.slice(0, SHOWN)} />
            ) : (
              <Nothing>There are no others yet.</Nothing>
            )}
          </Card>
        </div>
      )}
      <FollowInbox total={total} />
    </>
  );
}
