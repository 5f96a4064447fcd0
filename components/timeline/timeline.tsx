"use client";

import clsx from "clsx";
import { Footprints, ListChecks } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { lazy, Suspense, useRef, useState, type ReactNode } from "react";
import { RunTools } from "@/components/runs/run-tools";
import { withQuery } from "@/components/ui/address";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Card, EmptyState } from "@/components/ui/page";
import { segmentClasses, Segmented } from "@/components/ui/segmented";
import type { Show } from "@/lib/features/replay/list-steps";
import { ConnectionBadge } from "./connection-badge";
import { stepAfterMove, takeMove, type Move } from "./moves";
import type { TimelinePlace } from "./place";
import { RunTotals } from "./run-totals";
import { StepWindow } from "./step-window";
import { Stepper } from "./stepper";
import { useWindow } from "./use-window";

const VerdictChart = lazy(() => import("./verdict-chart"));

const VIEWS: { show?: Show; label: string; onlyJudged?: true }[] = [
  { label: "All" },
  { show: "actions", label: "Actions" },
  { show: "stopped", label: "Held or denied", onlyJudged: true },
  { show: "models", label: "Models" },
  { show: "spans", label: "Spans", onlyJudged: true },
];

/** With a `cursor` the window starts there. Without, the server puts it around the open step, or at the end. */
interface Choice {
  show?: Show | undefined;
  cursor?: string | undefined;
  step?: string | undefined;
  /** Other pages know an action by its id, and not by its place in the log. */
  action?: string | undefined;
  stepping?: boolean | undefined;
}

export function Timeline(place: TimelinePlace): ReactNode {
  const isJudged = place.origin === "judged";
  const views = VIEWS.filter(({ onlyJudged }) => isJudged || !onlyJudged);
  // An intent is mostly watched while it runs, and any other run is read from its start.
  const opening = isJudged ? undefined : "first";
  const query = useSearchParams();
  // The address is read once and then only written, so that a click takes effect at once.
  const [choice, setChoice] = useState<Choice>(() => {
    const [step, action] = [query.get("step") || undefined, query.get("action") || undefined];
    const { show } = views.find((view) => view.show === query.get("show")) ?? {};
    return {
      show,
      step,
      action,
      cursor: (step ?? action) ? undefined : opening,
      stepping: query.has("replay"),
    };
  });
  // A chart on the same page links to an action too.
  const linked = query.get("action");
  const [followed, setFollowed] = useState(linked);
  if (linked !== followed) {
    setFollowed(linked);
    if (linked) setChoice({ action: linked, stepping: choice.stepping });
  }
  const { show, cursor, step, action, stepping } = choice;
  const { result, connection } = useWindow(place, cursor ? { show, cursor } : { show, step, action });
  const { data: page, error, isPlaceholderData: isTurning } = result;
  const openKey = cursor || isTurning ? step : (page?.found ?? undefined);
  const takesFocus = useRef(false);

  function choose(changes: Choice): void {
    const chosen = { show, cursor, step: openKey, stepping, ...changes };
    setChoice(chosen);
    const address = { show: chosen.show, step: chosen.step, replay: chosen.stepping ? "on" : undefined };
    history.replaceState(null, "", withQuery(location.pathname, address));
  }

  function move(direction: Move, from: string | undefined, focus: boolean): void {
    const next = page && stepAfterMove(page, from, direction);
    if (!page || !next) return;
    takesFocus.current = focus;
    const isShown = page.items.some(({ key }) => key === next);
    choose({ step: next, cursor: isShown ? page.items[0]?.key : undefined });
  }

  function toggleStepping(): void {
    const begins = !stepping && !openKey;
    takesFocus.current = begins;
    choose({ stepping: !stepping, ...(begins && { step: "first", cursor: undefined }) });
  }

  const controls = (
    <>
      <ConnectionBadge connection={connection} />
      <Segmented label="Show">
        {views.map((view) => (
          <button
            key={view.label}
            type="button"
            aria-pressed={view.show === show}
            className={segmentClasses(view.show === show)}
            onClick={() => choose({ show: view.show, step: undefined, cursor: opening })}
          >
            {view.label}
          </button>
        ))}
      </Segmented>
    </>
  );
  const isMissing = page && !cursor && !isTurning && (step ?? action) && page.found === null;

  return (
    <Card title="Timeline" aside={controls} flush>
      <RunTools place={place}>
        <Button
          size="small"
          variant={stepping ? "primary" : "secondary"}
          aria-pressed={Boolean(stepping)}
          onClick={toggleStepping}
          onKeyDown={(event) => {
            const pressed = stepping && takeMove(event);
            if (pressed) move(pressed, openKey, true);
          }}
        >
          <Footprints aria-hidden /> Step through
        </Button>
      </RunTools>
      {page && <RunTotals page={page} />}
      {page && page.verdicts.buckets.length > 0 && (
        <Suspense fallback={<div className="h-34 border-b" />}>
          <VerdictChart {...page.verdicts} />
        </Suspense>
      )}
      {(error ?? isMissing) && (
        <div className="border-b p-3">
          <Notice
            tone={error ? "bad" : "warn"}
            role="alert"
            title={error ? "The timeline could not be read" : "This view has no such step"}
          >
            {error && `${error.message} Remit keeps trying.`}
          </Notice>
        </div>
      )}
      {page && page.items.length > 0 ? (
        <div className={clsx("grid grid-cols-1", stepping && "xl:grid-cols-[minmax(0,1fr)_23rem]")}>
          <StepWindow
            page={page}
            place={place}
            openKey={openKey}
            following={!cursor && !openKey && !isTurning}
            isTurning={isTurning}
            takesFocus={takesFocus}
            onChoose={choose}
            onMove={(direction, from) => move(direction, from, true)}
          />
          {stepping && (
            <Stepper
              page={page}
              place={place}
              openKey={openKey}
              onMove={(direction) => move(direction, openKey, false)}
            />
          )}
        </div>
      ) : (
        !error && (
          <EmptyState icon={ListChecks} title={page ? "No such steps so far" : "Reading the timeline…"} />
        )
      )}
    </Card>
  );
}
