import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { readApi } from "@/components/shell/read-api";
import { CodeBlock } from "@/components/ui/code";
import type { Verdict } from "@/lib/features/decisions/verdict";

/** Outputs are large and are not in the log, so each is read when it is shown. */
export function ActionOutput({
  actionId,
  label = "Output",
}: {
  actionId: string;
  label?: string;
}): ReactNode {
  const { data, isError } = useQuery({
    queryKey: ["action", actionId],
    queryFn: ({ signal }) => readApi<Verdict>(`/actions/${actionId}`, signal),
  });
  if (!data)
    return (
      <p className="text-muted text-sm">
        {isError ? "The output could not be read." : "Reading the output…"}
      </p>
    );
  return data.result?.output ? <CodeBlock label={label} text={data.result.output} /> : null;
}
