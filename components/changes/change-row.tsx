import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Exact } from "@/components/ui/code";
import { revealed } from "@/components/ui/reveal";
import type { PathChange } from "@/lib/platform/checkpoints/entry";
import { describeChange } from "./describe-change";
import { DiffView } from "./diff-view";

const RESTORING = {
  planned: { Added: "Restore", Changed: "Revert", Deleted: "Remove", Replaced: "Revert" },
  done: { Added: "Restored", Changed: "Reverted", Deleted: "Removed", Replaced: "Reverted" },
} as const;

interface Props {
  change: PathChange;
  diffPath: string | undefined;
  badge: ReactNode;
  restoring: keyof typeof RESTORING | undefined;
  checkbox: { checked: boolean; disabled: boolean; onChange: () => void } | undefined;
}

const SUMMARY = "flex min-w-0 grow items-start gap-2 px-3 py-2 text-left";

export function ChangeRow({ change, diffPath, badge, checkbox, restoring }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const { verb, tone, name, notes, hasDiff } = describeChange(change);
  const opens = hasDiff && diffPath !== undefined;
  const summary = (
    <>
      <ChevronRight
        className={clsx("text-muted mt-0.75 size-3.5 shrink-0", open && "rotate-90", !opens && "invisible")}
        aria-hidden
      />
      <span className="w-17 shrink-0">
        <Badge label={restoring ? RESTORING[restoring][verb] : verb} tone={tone} />
      </span>
      <span className="flex min-w-0 grow flex-wrap items-start justify-between gap-x-3 gap-y-1">
        <span className="min-w-0">
          <code className="font-mono text-[0.93em] wrap-anywhere whitespace-pre-wrap [unicode-bidi:isolate-override]">
            <Exact text={name} />
          </code>
          {notes.length > 0 && (
            <span className="text-muted block text-xs wrap-anywhere">{notes.join(" · ")}</span>
          )}
        </span>
        {badge}
      </span>
    </>
  );
  return (
    <li>
      <div className="flex">
        {checkbox && (
          <label className="-mr-2 flex shrink-0 items-start py-2.5 pr-2 pl-3">
            <input type="checkbox" aria-label={revealed(name)} className="relative size-4" {...checkbox} />
          </label>
        )}
        {opens ? (
          <button
            type="button"
            aria-expanded={open}
            className={clsx(SUMMARY, "hover:bg-sunken -outline-offset-2")}
            onClick={() => setOpen(!open)}
          >
            {summary}
          </button>
        ) : (
          <div className={SUMMARY}>{summary}</div>
        )}
      </div>
      {opens && open && (
        <div className="bg-sunken relative border-t">
          <DiffView path={diffPath} name={revealed(name)} />
        </div>
      )}
    </li>
  );
}
