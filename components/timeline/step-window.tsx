import { ArrowDown } from "lucide-react";
import { useLayoutEffect, useRef, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { plural } from "@/components/ui/words";
import { layOutBars } from "./bars";
import type { TimelinePlace } from "./place";
import { StepRow } from "./step-row";
import type { Step } from "./steps";

/** However long the run, no more rows than this are in the page. */
const WINDOW = 100;
const NEAR_END_PX = 8;

interface Props {
  steps: Step[];
  place: TimelinePlace;
  openSeq: number | undefined;
  onOpen: (seq: number | undefined) => void;
}

/** Shows the newest steps and keeps up with them, until the reader scrolls back or opens one. */
export function StepWindow({ steps, place, openSeq, onOpen }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const latestStart = Math.max(0, steps.length - WINDOW);
  const [heldStart, setHeldStart] = useState<number>();
  const openIndex = steps.findIndex(({ seq }) => seq === openSeq);
  const following = heldStart === undefined && openIndex < 0;
  const start = heldStart ?? (openIndex < 0 ? latestStart : Math.min(openIndex, latestStart));
  const shown = steps.slice(start, start + WINDOW);
  const later = steps.length - start - shown.length;
  const bars = layOutBars(shown);

  useLayoutEffect(() => {
    if (following) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [following, steps]);

  // A step that is opened, by a click or by a link, is brought into view whole.
  useLayoutEffect(() => {
    if (openIndex >= 0)
      scroller.current?.querySelector(`[data-seq="${openSeq}"]`)?.scrollIntoView({ block: "nearest" });
  }, [openIndex, openSeq]);

  function onScroll({ scrollHeight, scrollTop, clientHeight }: HTMLElement): void {
    const atEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
    setHeldStart(atEnd && later === 0 && openIndex < 0 ? undefined : start);
  }

  function turnTo(newStart: number, top: number): void {
    setHeldStart(newStart);
    scroller.current?.scrollTo({ top });
  }

  function toggle(seq: number): void {
    setHeldStart(start);
    onOpen(seq === openSeq ? undefined : seq);
  }

  function follow(): void {
    setHeldStart(undefined);
    onOpen(undefined);
  }

  return (
    <>
      <div
        ref={scroller}
        role="group"
        aria-label="Steps"
        onScroll={(event) => onScroll(event.currentTarget)}
        className="@container relative max-h-[min(40rem,75dvh)] overflow-y-auto py-1 [overflow-anchor:none]"
      >
        {start > 0 && (
          <Button variant="quiet" className="w-full" onClick={() => turnTo(Math.max(0, start - WINDOW), 0)}>
            Show earlier ({plural(start, "step")})
          </Button>
        )}
        <ol>
          {shown.map((step, index) => (
            <StepRow
              key={step.seq}
              step={step}
              bars={bars[index] ?? []}
              place={place}
              open={step.seq === openSeq}
              onToggle={() => toggle(step.seq)}
            />
          ))}
        </ol>
        {later > 0 && (
          <Button variant="quiet" className="w-full" onClick={() => turnTo(start + WINDOW, 0)}>
            Show later ({plural(later, "step")})
          </Button>
        )}
      </div>
      <div className="text-muted flex min-h-10 items-center justify-between gap-3 border-t px-4 text-xs">
        <span>
          {plural(steps.length, "step")}
          <span className="max-lg:hidden">
            {" "}
            · Bars show running time to scale, with waits and idle gaps compressed
          </span>
        </span>
        {following ? (
          "Following the latest"
        ) : (
          <Button size="small" className="text-ink" onClick={follow}>
            <ArrowDown aria-hidden /> Follow the latest
          </Button>
        )}
      </div>
    </>
  );
}
