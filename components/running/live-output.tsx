import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useLayoutEffect, useRef, type ReactNode } from "react";
import { readApi } from "@/components/shell/read-api";
import { Exact } from "@/components/ui/code";
import type { MonitorView } from "@/lib/features/execution/get-monitor";

const FOLLOW_MS = 500;
/** The whole output comes with the result, so only its end is kept meanwhile. */
const SHOWN_CHARS = 50_000;
/** A reader who is this near the end is following it. */
const NEAR_END_PX = 24;

type Followed = Pick<MonitorView, "output" | "position">;

function useLiveOutput(actionId: string): { output: string; isError: boolean } {
  const client = useQueryClient();
  const { data, isError } = useQuery({
    queryKey: ["live-output", actionId],
    async queryFn({ queryKey, signal }): Promise<Followed> {
      const before = client.getQueryData<Followed>(queryKey) ?? { output: "", position: 0 };
      const more = await readApi<MonitorView>(
        `/actions/${actionId}/monitor?after=${before.position}`,
        signal,
      );
      return { output: (before.output + more.output).slice(-SHOWN_CHARS), position: more.position };
    },
    refetchInterval: FOLLOW_MS,
  });
  return { output: data?.output ?? "", isError };
}

/** It keeps to the end of the output until the reader scrolls away. */
export function LiveOutput({ actionId }: { actionId: string }): ReactNode {
  const { output, isError } = useLiveOutput(actionId);
  const block = useRef<HTMLPreElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (follows.current) block.current?.scrollTo({ top: block.current.scrollHeight });
  }, [output]);

  return (
    <div className="bg-sunken min-w-0 rounded-lg border">
      <p className="text-muted border-b px-3 py-1.5 text-xs">
        Live output{output.length === SHOWN_CHARS && " · only the latest is shown"}
        {isError && " · it cannot be read just now"}
      </p>
      <pre
        ref={block}
        role="group"
        aria-label="Live output"
        tabIndex={0}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          follows.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
        }}
        className="text-ink max-h-64 overflow-y-auto px-3 py-2.5 font-mono text-sm wrap-anywhere whitespace-pre-wrap -outline-offset-2 [unicode-bidi:bidi-override]"
      >
        {output ? (
          <Exact text={output} />
        ) : (
          <span className="text-muted font-sans">Nothing to show yet.</span>
        )}
      </pre>
    </div>
  );
}
