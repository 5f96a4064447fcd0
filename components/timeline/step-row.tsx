import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { glimpseOf } from "@/components/actions/action-parts";
import { Badge } from "@/components/ui/badge";
import { Code, CodeBlock } from "@/components/ui/code";
import { Time } from "@/components/ui/time";
import { formatDuration, plural } from "@/components/ui/words";
import type { Bar } from "./bars";
import type { TimelinePlace } from "./place";
import { ActionStepDetail } from "./step-detail";
import type { ActionStep, Step } from "./steps";
import { verdictLook } from "./verdict-look";

const BAR_LOOKS: Record<Bar["kind"], string> = {
  running: "h-2 bg-accent-solid",
  waiting: "h-0.5 bg-warn-solid",
  instant: "h-2 bg-line-strong",
};

function Track({ bars }: { bars: Bar[] }): ReactNode {
  return (
    <span aria-hidden className="relative mr-1 hidden h-5 w-1/5 shrink-0 items-center @2xl:flex">
      {bars.map(({ kind, left, width }, index) => (
        <span
          key={index}
          className={clsx("absolute min-w-0.75 rounded-xs", BAR_LOOKS[kind])}
          style={{ left: `${left * 100}%`, width: `${width * 100}%` }}
        />
      ))}
    </span>
  );
}

function ActionSummary({ step, bars }: { step: ActionStep; bars: Bar[] }): ReactNode {
  const { facts, content } = step.verdict;
  const { verb, target } = glimpseOf(content.action);
  const changes = step.changed ? step.changed.attributed + step.changed.observed : 0;
  const ran = step.stretches.find(({ kind }) => kind === "running");
  return (
    <>
      <span className="flex shrink-0 @lg:w-22">
        <Badge {...verdictLook(step)} />
      </span>
      <span className="min-w-0 grow basis-0">
        <span className="block truncate">
          <span className="text-muted">{verb}</span> <Code>{target}</Code>
        </span>
        {facts.decision !== "allow" && (
          <span className="text-muted block truncate text-xs">{content.reasons[0]?.message}</span>
        )}
      </span>
      {step.started && !step.result && <Badge label="Running" tone="accent" />}
      {changes > 0 && (
        <span className="text-muted shrink-0 text-xs leading-5">{plural(changes, "change")}</span>
      )}
      {step.changed?.breaches && <Badge label="Outside the grant" tone="bad" />}
      {step.result?.ok === false && <Badge label="Failed" tone="bad" />}
      <Track bars={bars} />
      <span className="text-muted hidden w-12 shrink-0 text-right text-xs leading-5 tabular-nums @lg:block">
        {ran && formatDuration(ran.to - ran.from)}
      </span>
    </>
  );
}

interface Props {
  step: Step;
  bars: Bar[];
  place: TimelinePlace;
  open: boolean;
  onToggle: () => void;
}

export function StepRow({ step, bars, place, open, onToggle }: Props): ReactNode {
  const [first] = step.events;
  return (
    <li data-seq={step.seq} className={clsx(open && "bg-page border-y first:border-t-0")}>
      <button
        type="button"
        aria-expanded={open}
        onClick={onToggle}
        className="hover:bg-sunken flex w-full items-start gap-2.5 px-3 py-2 text-left text-sm -outline-offset-2 @lg:py-1.5"
      >
        <ChevronRight
          className={clsx("text-muted mt-0.75 size-3.5 shrink-0", open && "rotate-90")}
          aria-hidden
        />
        <span className="text-muted hidden shrink-0 font-mono text-xs leading-5 @lg:block">
          {first && <Time iso={first.time} format="clock" />}
        </span>
        {step.kind === "action" ? (
          <ActionSummary step={step} bars={bars} />
        ) : (
          <span className="text-muted min-w-0">{step.events[0].sentence}</span>
        )}
      </button>
      {open && (
        <div className="space-y-3 px-3 pt-1 pb-4 @lg:pl-9">
          {step.kind === "action" ? (
            <ActionStepDetail step={step} place={place} />
          ) : (
            <CodeBlock label="Raw record" text={JSON.stringify(first, null, 2)} />
          )}
        </div>
      )}
    </li>
  );
}
