import type { ReactNode } from "react";
import { Code } from "@/components/ui/code";
import { Notice } from "@/components/ui/notice";
import { counted } from "@/components/ui/words";
import type { Coverage } from "@/lib/features/runners/read-runners";
import { AwayNotice } from "./away-notice";

/** What an intent of a remote agent is without now, and what it went without. */
export function CoverageNotices({ coverage, isOpen }: { coverage: Coverage; isOpen: boolean }): ReactNode {
  const { state, runner, hasCheckpoints, missed, latestMissed } = coverage;
  const matters = isOpen || hasCheckpoints;
  const earlier = missed - latestMissed.length;
  return (
    <>
      {matters && runner && state === "runner_away" && <AwayNotice runner={runner} />}
      {matters && runner && state === "outside_roots" && (
        <Notice title="This workspace is outside the runner’s roots">
          The runner on <bdi>{runner.machine}</bdi> serves only <Code>{runner.roots.join(", ")}</Code>, so
          here Remit takes no checkpoint, rolls nothing back, and runs no check, plan or sandboxed command.
        </Notice>
      )}
      {state === "no_runner" && !hasCheckpoints && (
        <p className="text-muted text-sm">
          Remit cannot roll this work back, since the agent is remote and has no runner. For later work, keep{" "}
          <Code>remit runner --root FOLDER</Code> running on its machine.
        </p>
      )}
      {missed > 0 && (
        <Notice
          tone="warn"
          title={`${counted(missed, "action")} went ahead with no checkpoint, because the runner was away`}
        >
          <p>No rollback undoes what {missed === 1 ? "it" : "they"} changed.</p>
          {latestMissed.length > 0 && (
            <ul className="mt-1 list-disc space-y-0.5 pl-4 break-words">
              {earlier > 0 && <li>{counted(earlier, "earlier action")}</li>}
              {latestMissed.map(({ actionId, description }) => (
                <li key={actionId}>The action to {description}</li>
              ))}
            </ul>
          )}
        </Notice>
      )}
    </>
  );
}
