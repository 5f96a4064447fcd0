import { Ban, Clock } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { glimpseOf } from "@/components/actions/action-parts";
import { Badge } from "@/components/ui/badge";
import { Code } from "@/components/ui/code";
import { Card } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/time";
import { counted, formatCount } from "@/components/ui/words";
import { RuleLink } from "@/components/world-model/rule-link";
import { isModelRule } from "@/lib/engine/world-model/rule-id";
import type { OutputOf } from "@/lib/features/use-cases";
import { titleOfRule } from "./rule-titles";

type Report = OutputOf<"getShadowReport">;

const PERCENT = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 });

const LOOKS = {
  ask: { label: "Would be held", tone: "warn", icon: Clock },
  deny: { label: "Would be denied", tone: "bad", icon: Ban },
} as const;

export function ShadowTotals({ report: { actions, wouldAsk, wouldDeny } }: { report: Report }): ReactNode {
  const totals = [
    { label: "Actions", count: actions },
    { label: LOOKS.ask.label, count: wouldAsk, isShare: true },
    { label: LOOKS.deny.label, count: wouldDeny, isShare: true },
  ];
  return (
    <Card flush>
      <dl className="grid grid-cols-3 divide-x">
        {totals.map(({ label, count, isShare }) => (
          <div key={label} className="flex flex-col justify-between gap-0.5 px-3 py-3 sm:px-4">
            <dt className="text-muted text-xs">{label}</dt>
            <dd className="text-xl font-semibold tabular-nums">
              {formatCount(count)}
              {isShare && count > 0 && (
                <span className="text-muted ml-2 text-xs font-normal">{PERCENT.format(count / actions)}</span>
              )}
            </dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}

export function ShadowRule({
  finding: { rule, wouldBe, count, examples },
}: {
  finding: Report["rules"][number];
}): ReactNode {
  return (
    <Card
      title={titleOfRule(rule)}
      aside={
        <span className="text-muted flex items-center gap-3 text-xs">
          <span className="max-sm:hidden">
            {isModelRule(rule) ? <RuleLink rule={rule} /> : <Code>{rule}</Code>}
          </span>
          <span className="text-ink font-medium">{counted(count, "action")}</span>
          <Badge {...LOOKS[wouldBe]} />
        </span>
      }
      flush
    >
      <ul className="divide-y">
        {examples.map(({ message, count: times, action, intentId, agentName, time }) => (
          <li
            key={message}
            className="hover:bg-sunken relative flex gap-x-6 gap-y-1 px-4 py-2.5 text-sm max-sm:flex-col"
          >
            <div className="min-w-0 grow space-y-0.5">
              <Link href={`/intents/${intentId}`} prefetch={false} className="row-link block truncate">
                <Code>{glimpseOf(action).target}</Code>
              </Link>
              <p className="text-muted text-xs">
                <bdi>{message}</bdi>
              </p>
            </div>
            <p className="text-muted shrink-0 text-xs sm:w-52 sm:text-right">
              <span className="text-ink block max-sm:mr-2 max-sm:inline">
                {times === 1 ? "Once" : counted(times, "time")}
              </span>
              <bdi>{agentName}</bdi>, <RelativeTime iso={time} />
            </p>
          </li>
        ))}
      </ul>
    </Card>
  );
}
