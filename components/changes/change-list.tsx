"use client";

import { useMemo, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { counted, formatCount } from "@/components/ui/words";
import type { PathChange } from "@/lib/platform/checkpoints/entry";
import { ChangeRow } from "./change-row";

const ROWS_AT_ONCE = 100;
/** A shorter list is taken in at a glance. */
const FILTER_FROM = 15;

export interface Selection<Change> {
  isSelected(change: Change, index: number): boolean;
  toggle(change: Change, index: number): void;
  canSelect?(change: Change, index: number): boolean;
}

/** Each `index` is the change's place in `changes`. A URL cannot carry every path, so address a change by that. */
interface Props<Change> {
  changes: readonly Change[];
  /** The API path that answers with the change's `Diff`. Without one, the row does not open. */
  diffPath?: (change: Change, index: number) => string | undefined;
  /** It may be drawn inside the row's button, so it holds no control. */
  badge?: (change: Change, index: number) => ReactNode;
  selection?: Selection<Change>;
  /** The changes put back what was there before, and are named so. */
  restoring?: "planned" | "done" | undefined;
}

export function ChangeList<Change extends PathChange>(props: Props<Change>): ReactNode {
  const { changes, diffPath, badge, selection, restoring } = props;
  const [filter, setFilter] = useState("");
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  const matching = useMemo(() => {
    const wanted = filter.toLowerCase();
    return [...changes.entries()].filter(([, { path }]) => path.toLowerCase().includes(wanted));
  }, [changes, filter]);

  if (changes.length === 0) return <p className="text-muted text-sm">Nothing changed.</p>;
  return (
    <div className="bg-surface min-w-0 divide-y overflow-clip rounded-lg border text-sm">
      {(changes.length >= FILTER_FROM || filter !== "") && (
        <div className="flex items-center gap-3 pr-3">
          <input
            type="search"
            aria-label="Filter by path"
            placeholder="Filter by path"
            className="placeholder:text-muted h-9 min-w-0 grow px-3 text-[16px] -outline-offset-2 sm:text-sm"
            value={filter}
            onChange={({ target }) => {
              setFilter(target.value);
              setShown(ROWS_AT_ONCE);
            }}
            // The list may stand in a form, which Enter would submit.
            onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
          />
          <span aria-live="polite" className="text-muted shrink-0 text-xs">
            {filter && `${formatCount(matching.length)} of `}
            {counted(changes.length, "change")}
          </span>
        </div>
      )}
      {matching.length > 0 && (
        <ul aria-label="Changes" className="divide-y">
          {matching.slice(0, shown).map(([index, change]) => (
            <ChangeRow
              key={`${index} ${change.path}`}
              change={change}
              restoring={restoring}
              diffPath={diffPath?.(change, index)}
              badge={badge?.(change, index)}
              checkbox={
                selection && {
                  checked: selection.isSelected(change, index),
                  disabled: selection.canSelect?.(change, index) === false,
                  onChange: () => selection.toggle(change, index),
                }
              }
            />
          ))}
        </ul>
      )}
      {matching.length > shown && (
        <div className="p-2">
          <Button size="small" onClick={() => setShown(shown * 2)}>
            Show more ({formatCount(matching.length - shown)} left)
          </Button>
        </div>
      )}
    </div>
  );
}
