import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { POLL_MS, readApi } from "@/components/shell/read-api";
import type { ApprovalView } from "@/lib/features/approvals/approval-view";
import type { RunView } from "@/lib/features/sandbox/run-view";

/** Each reading compares every changed path with the workspace. */
const COMPARE_MS = 5 * POLL_MS;

export interface Review {
  run: RunView;
  /** The reader has a vote, and so a choice. */
  isChoosing: boolean;
  /** By index, as is `selected`. */
  selectable: ReadonlySet<number>;
  selected: ReadonlySet<number>;
  select(indexes: readonly number[], wanted: boolean): void;
}

/** Everything that can be applied starts out selected. A file that changes meanwhile drops out by itself. */
export function useReview(approval: ApprovalView, initial: RunView | undefined): Review | undefined {
  const { subject, status, standing } = approval;
  const { data: run = initial } = useQuery({
    queryKey: ["sandbox-run", initial?.id, status],
    queryFn: ({ signal }) => readApi<RunView>(`/sandbox-runs/${initial?.id}?wait=20`, signal),
    enabled: initial !== undefined,
    refetchInterval: ({ state }) =>
      status === "pending" ? COMPARE_MS : state.data?.state === "applying" && POLL_MS,
  });
  const [leftOut, setLeftOut] = useState<ReadonlySet<number>>(new Set());
  if (!run || subject.kind !== "sandbox") return undefined;

  const offered = subject.chosen ?? [...run.changes.keys()];
  const selectable = offered.filter((index) => run.changes[index]?.status === "ready");
  return {
    run,
    isChoosing: status === "pending" && standing.mayApprove,
    selectable: new Set(selectable),
    selected: new Set(selectable.filter((index) => !leftOut.has(index))),
    select(indexes, wanted) {
      const next = new Set(leftOut);
      for (const index of indexes) next[wanted ? "delete" : "add"](index);
      setLeftOut(next);
    },
  };
}
