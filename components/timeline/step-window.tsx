import { ArrowDown } from "lucide-react";
import { useLayoutEffect, useRef, type ReactNode, type RefObject } from "react";
import { Button } from "@/components/ui/button";
import { counted } from "@/components/ui/words";
import { layOutBars } from "./bars";
import type { Move } from "./moves";
import type { TimelinePlace } from "./place";
import { parentsToName } from "./span-parents";
import { StepRow } from "./step-row";
import type { StepPage } from "./use-window";

const NEAR_END_PX = 8;

interface Props {
  page: StepPage;
  place: TimelinePlace;
  openKey: string | undefined;
  following: boolean;
  /** Another window has been asked for, and `page` is still the last. */
  isTurning: boolean;
  /** The step that opens next was reached by keyboard. */
  takesFocus: RefObject<boolean>;
  onChoose: (choice: { cursor: string | undefined; step?: string | undefined }) => void;
  onMove: (move: Move, from: string) => void;
}

/** However long the run, one window is in the page. It keeps up until the reader scrolls back or opens a step. */
export function StepWindow(props: Props): ReactNode {
  const { page, place, openKey, following, isTurning, takesFocus: takesFocusRef, onChoose, onMove } = props;
  const { items, offset, total, previousCursor, nextCursor } = page;
  const scroller = useRef<HTMLDivElement>(null);
  const start = items[0]?.key;
  const openIndex = items.findIndex(({ key }) => key === openKey);
  const [bars, named] = [layOutBars(items), parentsToName(items)];

  useLayoutEffect(() => {
    if (following) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [following, items]);

  // A step that is opened, by a click, a key or a link, is brought into view whole.
  useLayoutEffect(() => {
    if (openIndex < 0) return;
    const row = scroller.current?.querySelectorAll("li[data-step]")[openIndex];
    row?.scrollIntoView({ block: "nearest" });
    if (takesFocusRef.current) row?.querySelector("button")?.focus({ preventScroll: true });
    takesFocusRef.current = false;
  }, [openIndex, openKey, takesFocusRef]);

  function onScroll({ scrollHeight, scrollTop, clientHeight }: HTMLElement): void {
    if (isTurning || openKey) return;
    const follows = scrollHeight - scrollTop - clientHeight < NEAR_END_PX && nextCursor === null;
    if (follows !== following) onChoose({ cursor: follows ? undefined : start });
  }

  function turnTo(cursor: string): void {
    onChoose({ cursor, step: undefined });
    scroller.current?.scrollTo({ top: 0 });
  }

  return (
    <div className="min-w-0">
      <div
        ref={scroller}
        role="group"
        aria-label="Steps"
        onScroll={(event) => onScroll(event.currentTarget)}
        className="@container relative max-h-[min(40rem,75dvh)] overflow-y-auto py-1 [overflow-anchor:none]"
      >
        {previousCursor !== null && (
          <Button variant="quiet" className="w-full" onClick={() => turnTo(previousCursor)}>
            Show earlier ({counted(offset, "step")})
          </Button>
        )}
        <ol>
          {items.map((step, index) => (
            <StepRow
              key={step.key}
              step={step}
              bars={bars[index] ?? []}
              place={place}
              namesParent={named.has(step.key)}
              open={step.key === openKey}
              onToggle={() => onChoose({ cursor: start, step: step.key === openKey ? undefined : step.key })}
              onMove={(move) => onMove(move, step.key)}
            />
          ))}
        </ol>
        {nextCursor !== null && (
          <Button variant="quiet" className="w-full" onClick={() => turnTo(nextCursor)}>
            Show later ({counted(total - offset - items.length, "step")})
          </Button>
        )}
      </div>
      <div className="text-muted flex min-h-10 items-center justify-between gap-3 border-t px-4 text-xs">
        <span>
          {counted(total, "step")}
          <span className="max-lg:hidden">
            {" "}
            · Bars show running time to scale, with waits and idle gaps compressed
          </span>
        </span>
        {place.origin !== "imported" &&
          (following ? (
            <span className="shrink-0">Following the latest</span>
          ) : (
            <Button
              size="small"
              className="text-ink"
              onClick={() => onChoose({ cursor: undefined, step: undefined })}
            >
              <ArrowDown aria-hidden /> Follow the latest
            </Button>
          ))}
      </div>
    </div>
  );
}
