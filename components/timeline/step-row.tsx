import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { glimpseOf, powerOf } from "@/components/actions/action-parts";
import { OpenedLinks } from "@/components/links/opened-links";
import { PART_NAMES } from "@/components/plans/looks";
import { ORIGINS } from "@/components/runs/origins";
import { Badge } from "@/components/ui/badge";
import { Code, Exact, RawRecord } from "@/components/ui/code";
import { Time } from "@/components/ui/time";
import { counted, formatDuration } from "@/components/ui/words";
import type { ActionStep, SpanStep, Step } from "@/lib/features/replay/steps";
import type { Bar } from "./bars";
import { takeMove, type Move } from "./moves";
import type { TimelinePlace } from "./place";
import { PlanLink } from "./plan-link";
import { SpanDetail } from "./span-detail";
import { MAX_INDENT } from "./span-parents";
import { CLAIMS, describeSpend, ROLES } from "./span-words";
import { ActionStepDetail } from "./step-detail";
import { verdictLook } from "./verdict-look";

/** For each level, as a share of the list's width. */
const INDENT_CQW = 2;

const BAR_LOOKS: Record<Bar["kind"], string> = {
  running: "h-2 bg-accent-solid",
  enclosing: "h-2 border border-accent-solid bg-accent-soft",
  waiting: "h-0.5 bg-warn-solid",
  instant: "h-2 bg-line-strong",
};

function Track({ bars }: { bars: Bar[] }): ReactNode {
  return (
    <span aria-hidden className="relative mr-1 hidden h-5 w-1/5 shrink-0 items-center @xl:flex">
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

function Timing({ step, bars }: { step: Step; bars: Bar[] }): ReactNode {
  const ran = step.stretches.find(({ kind }) => kind !== "waiting");
  return (
    <>
      <Track bars={bars} />
      <span className="text-muted hidden w-12 shrink-0 text-right text-xs leading-5 tabular-nums @lg:block">
        {ran && formatDuration(ran.to - ran.from)}
      </span>
    </>
  );
}

function ActionSummary({ step, bars }: { step: ActionStep; bars: Bar[] }): ReactNode {
  const { facts, content } = step.verdict;
  const { verb, target } = glimpseOf(content.action);
  const power = powerOf(content.action);
  const changes = step.changed ? step.changed.attributed + step.changed.observed : 0;
  return (
    <>
      <span className="flex shrink-0 @lg:w-22">
        <Badge {...verdictLook(step)} />
      </span>
      <span className="min-w-0 grow basis-0">
        <span className="block truncate">
          {power ? (
            `${step.events[0]?.actorName} asked to ${power}.`
          ) : (
            <>
              <span className="text-muted">{verb}</span> <Code>{target}</Code>
            </>
          )}
        </span>
        {facts.step && (
          <span className="text-muted block truncate text-xs">
            {PART_NAMES[facts.step.part]} of the step “{step.planStepId}”
            {facts.step.approvalId && facts.decision === "allow" && ", under the plan’s approval"}
          </span>
        )}
        {facts.decision !== "allow" && (
          <span className="text-muted block truncate text-xs">{content.reasons[0]?.message}</span>
        )}
      </span>
      {step.started && !step.result && <Badge label="Running" tone="accent" />}
      {changes > 0 && (
        <span className="text-muted shrink-0 text-xs leading-5">{counted(changes, "change")}</span>
      )}
      {step.changed?.breaches && <Badge label="Outside the grant" tone="bad" />}
      {step.result?.ok === false && <Badge label="Failed" tone="bad" />}
      <Timing step={step} bars={bars} />
    </>
  );
}

function SpanSummary({
  step,
  bars,
  place,
  namesParent,
}: Omit<Props, "open" | "onToggle" | "onMove"> & { step: SpanStep }): ReactNode {
  const { name, role, depth, parent, claimed, failed, orphan } = step;
  const { label, icon: Icon } = ROLES[role];
  const notes = [claimed && CLAIMS[claimed], describeSpend(step), namesParent && `in ${parent?.name}`].filter(
    Boolean,
  );
  return (
    <>
      <span className="flex shrink-0 @lg:w-22">
        <Badge label={ORIGINS[place.origin === "imported" ? "imported" : "reported"].label} />
      </span>
      <span
        className="flex min-w-0 grow basis-0 gap-1.5"
        style={{ paddingLeft: `${Math.min(depth, MAX_INDENT) * INDENT_CQW}cqw` }}
      >
        <Icon className="text-muted mt-0.75 size-3.5 shrink-0" aria-label={label} />
        <span className="min-w-0">
          <span className="block truncate">
            <Exact text={name} />
          </span>
          {notes.length > 0 && (
            <span className="text-muted block truncate text-xs">
              <Exact text={notes.join(" · ")} />
            </span>
          )}
        </span>
      </span>
      {orphan && <Badge label="Orphan" tone="warn" />}
      {failed && <Badge label="Failed" tone="bad" />}
      <Timing step={step} bars={bars} />
    </>
  );
}

interface Props {
  step: Step;
  bars: Bar[];
  place: TimelinePlace;
  /** Its indentation alone would suggest another parent. */
  namesParent: boolean;
  open: boolean;
  onToggle: () => void;
  onMove: (move: Move) => void;
}

export function StepRow({ step, bars, place, namesParent, open, onToggle, onMove }: Props): ReactNode {
  return (
    <li data-step={step.key} className={clsx(open && "bg-page border-y first:border-t-0")}>
      <button
        type="button"
        aria-expanded={open}
        onClick={onToggle}
        onKeyDown={(event) => {
          const move = takeMove(event);
          if (move) onMove(move);
        }}
        className="hover:bg-sunken flex w-full items-start gap-2.5 px-3 py-2 text-left text-sm -outline-offset-2 @lg:py-1.5"
      >
        <ChevronRight
          className={clsx("text-muted mt-0.75 size-3.5 shrink-0", open && "rotate-90")}
          aria-hidden
        />
        <span className="text-muted hidden shrink-0 font-mono text-xs leading-5 @lg:block">
          <Time iso={new Date(step.time).toISOString()} format="clock" />
        </span>
        {step.kind === "action" && <ActionSummary step={step} bars={bars} />}
        {step.kind === "span" && (
          <SpanSummary step={step} bars={bars} place={place} namesParent={namesParent} />
        )}
        {step.kind === "note" && (
          <>
            <span className="text-muted min-w-0 grow basis-0">{step.sentence}</span>
            {step.stretches.length > 0 && <Timing step={step} bars={bars} />}
          </>
        )}
      </button>
      {open && (
        <div className="space-y-3 px-3 pt-1 pb-4 @lg:pl-9">
          {step.kind === "action" && <ActionStepDetail step={step} place={place} />}
          {step.kind === "span" && <SpanDetail step={step} place={place} />}
          {step.kind === "note" && (
            <>
              <p className="text-muted text-sm">
                Event {step.seq} of the log, <Time iso={new Date(step.time).toISOString()} />
              </p>
              <PlanLink event={step.events[0]} />
              <OpenedLinks kind="event" id={String(step.seq)} shownElsewhere={["intent", "plan", "agent"]} />
              <RawRecord record={step.events[0]} />
            </>
          )}
        </div>
      )}
    </li>
  );
}
