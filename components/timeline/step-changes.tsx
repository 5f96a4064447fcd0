import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ChangeList } from "@/components/changes/change-list";
import { OBSERVED } from "@/components/rollback/step-list";
import { readApi } from "@/components/shell/read-api";
import { Badge } from "@/components/ui/badge";
import { formatCount } from "@/components/ui/words";
import type { OutputOf } from "@/lib/features/use-cases";

/** The list is not in the log, so it is read when its step is opened. */
export function StepChanges({ intentId, actionId }: { intentId: string; actionId: string }): ReactNode {
  const { data, isError } = useQuery({
    queryKey: ["changes", actionId],
    queryFn: ({ signal }) => readApi<OutputOf<"getChanges">>(`/actions/${actionId}/changes`, signal),
  });
  if (!data)
    return (
      <p className="text-muted text-sm">
        {isError ? "The changes could not be read." : "Reading the changes…"}
      </p>
    );
  const { items, more, processes, checkpoint } = data;
  const notes = [
    more > 0 && `${formatCount(more)} more are not listed.`,
    items.some(({ attributed }) => !attributed) &&
      "An observed change happened while the action ran, and may be a person’s.",
    processes.length > 0 &&
      `It left running: ${processes.map(({ name, pid }) => `${name} (${pid})`).join(", ")}.`,
    checkpoint === "expired" && "The checkpoint has expired, so the content is gone.",
  ].filter(Boolean);
  return (
    <div role="group" aria-label="What changed" className="space-y-1.5">
      <p className="text-muted text-xs font-medium">What changed</p>
      <ChangeList
        changes={items}
        diffPath={({ ref }) =>
          checkpoint === "expired" ? undefined : `/intents/${intentId}/diff?first=${ref}`
        }
        badge={({ attributed, breach }) => (
          <span className="flex gap-1.5">
            {breach && <Badge label="Outside the grant" tone="bad" />}
            <Badge {...(attributed ? { label: "Attributed" } : OBSERVED)} />
          </span>
        )}
      />
      {notes.length > 0 && <p className="text-muted text-xs">{notes.join(" ")}</p>}
    </div>
  );
}
