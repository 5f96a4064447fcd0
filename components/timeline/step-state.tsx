import { keepPreviousData, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import type { ReactNode } from "react";
import { ChangeList } from "@/components/changes/change-list";
import { STATUSES } from "@/components/intents/statuses";
import { ConstraintsFact, PermissionsFact } from "@/components/intents/structure-facts";
import { readApi } from "@/components/shell/read-api";
import { Badge } from "@/components/ui/badge";
import { Code } from "@/components/ui/code";
import { Fact, Facts, ListFact } from "@/components/ui/facts";
import { formatCount } from "@/components/ui/words";
import type { OutputOf } from "@/lib/features/use-cases";

/** The permissions and the files, as they stood at one step of an intent. */
export function StepState({ runId, stepKey }: { runId: string; stepKey: string }): ReactNode {
  const path = `/runs/${runId}/steps/${stepKey}`;
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ["run", runId, "state", stepKey],
    queryFn: async ({ signal }) => ({
      path,
      ...(await readApi<OutputOf<"getStepState">>(`${path}/state`, signal)),
    }),
    placeholderData: keepPreviousData,
  });
  if (error) return <p role="alert">This step could not be read. {error.message}</p>;
  if (!data) return <p className="text-muted">Reading how things stood…</p>;
  const { status, halted, grants, constraints, constraintsExact, seesFiles, files, moreFiles, putBack } =
    data;
  return (
    // The last step's state stays until the next has come, and fades if that takes a while.
    <div
      aria-busy={isPlaceholderData}
      className={clsx(isPlaceholderData && "opacity-50 transition-opacity delay-200")}
    >
      <Facts>
        <Fact label="Status">
          <span className="flex gap-1.5">
            <Badge {...STATUSES[status]} />
            {halted && <Badge label="Halted" tone="bad" />}
          </span>
        </Fact>
        <PermissionsFact label="Permissions" permissions={grants} />
        <ConstraintsFact
          label={constraintsExact ? "Constraints" : "Constraints, as next recorded"}
          constraints={constraints}
        />
        <Fact label="Files, since the run began">
          {seesFiles ? (
            <ChangeList
              changes={files}
              diffPath={({ ref, expired }) => (expired ? undefined : `${data.path}/files/${ref}`)}
              badge={({ now, expired }) => (
                <span className="flex gap-1.5">
                  {now && <Badge label="This step" tone="accent" />}
                  {expired && <Badge label="Content expired" />}
                </span>
              )}
            />
          ) : (
            "The agent is remote, so Remit does not see them."
          )}
          {moreFiles > 0 && (
            <p className="text-muted mt-1 text-xs">{formatCount(moreFiles)} more are not listed.</p>
          )}
        </Fact>
        <ListFact
          label="Put back by this step"
          items={putBack.map((file) => (
            <Code key={file}>{file}</Code>
          ))}
        />
      </Facts>
    </div>
  );
}
