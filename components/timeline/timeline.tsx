"use client";

import { ListChecks, LoaderCircle, Radio, WifiOff } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { lazy, Suspense, useMemo, useState, type ReactNode } from "react";
import { withQuery } from "@/components/ui/address";
import { Badge, type BadgeLook } from "@/components/ui/badge";
import { Card, EmptyState } from "@/components/ui/page";
import { segmentClasses, Segmented } from "@/components/ui/segmented";
import type { Connection } from "./follow-stream";
import type { TimelinePlace } from "./place";
import { StepWindow } from "./step-window";
import { standingOf, toSteps, type Step } from "./steps";
import { useEvents } from "./use-events";

const VerdictChart = lazy(() => import("./verdict-chart"));

const CONNECTIONS: Record<Connection, BadgeLook> = {
  connecting: { label: "Connecting", icon: LoaderCircle },
  live: { label: "Live", tone: "good", icon: Radio },
  reconnecting: { label: "Reconnecting", tone: "warn", icon: WifiOff },
};

const VIEWS: { show?: string; label: string; includes: (step: Step) => boolean }[] = [
  { label: "All", includes: () => true },
  { show: "actions", label: "Actions", includes: (step) => step.kind === "action" },
  {
    show: "stopped",
    label: "Held or denied",
    includes: (step) =>
      step.kind === "action" && (standingOf(step) !== "allowed" || step.verdict.facts.wouldBe !== undefined),
  },
];

export function Timeline(place: TimelinePlace): ReactNode {
  const { events, connection } = useEvents(place.intentId);
  const query = useSearchParams();
  // The address is read once and then only written, so that a click takes effect at once.
  const [choice, setChoice] = useState({
    show: query.get("show") ?? undefined,
    step: Number(query.get("step")) || undefined,
  });
  const view = VIEWS.find(({ show }) => show === choice.show);
  const steps = useMemo(() => toSteps(events), [events]);
  const actions = useMemo(() => steps.filter((step) => step.kind === "action"), [steps]);
  const shown = useMemo(() => (view ? steps.filter(view.includes) : steps), [steps, view]);

  // Other pages know an action by its id, and not by its place in the log.
  const [linkedAction, setLinkedAction] = useState(query.get("action"));
  const linkedSeq =
    linkedAction === null
      ? undefined
      : actions.find(({ verdict }) => verdict.facts.actionId === linkedAction)?.seq;

  function choose(chosen: typeof choice): void {
    setLinkedAction(null);
    setChoice(chosen);
    history.replaceState(null, "", withQuery(location.pathname, chosen));
  }

  const controls = (
    <>
      <span role="status" className="mr-auto flex">
        <Badge {...CONNECTIONS[connection]} />
      </span>
      <Segmented label="Show">
        {VIEWS.map(({ show, label }) => (
          <button
            key={label}
            type="button"
            aria-pressed={show === view?.show}
            className={segmentClasses(show === view?.show)}
            onClick={() => choose({ show, step: undefined })}
          >
            {label}
          </button>
        ))}
      </Segmented>
    </>
  );

  return (
    <Card title="Timeline" aside={controls} flush>
      {actions.length > 0 && (
        <Suspense fallback={<div className="h-34 border-b" />}>
          <VerdictChart actions={actions} />
        </Suspense>
      )}
      {shown.length > 0 ? (
        <StepWindow
          key={choice.show}
          steps={shown}
          place={place}
          openSeq={choice.step ?? linkedSeq}
          onOpen={(step) => choose({ ...choice, step })}
        />
      ) : (
        <EmptyState
          icon={ListChecks}
          title={steps.length > 0 ? "No such actions so far" : "Reading the timeline…"}
        />
      )}
    </Card>
  );
}
