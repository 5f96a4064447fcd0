import { useState, type ReactNode } from "react";
import { startBackTest } from "@/app/actions/world-model";
import { ActionButton } from "@/components/ui/action-button";
import type { Outcome } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { Card } from "@/components/ui/page";
import { BackTest } from "@/components/world-model/back-test/back-test";
import type { Draft } from "./use-draft";

export function DraftBackTest({ draft, ready }: { draft: Draft; ready: boolean }): ReactNode {
  const [run, setRun] = useState<Draft & { id: string }>();
  const outdated = run && (run.yaml !== draft.yaml || run.baseVersion !== draft.baseVersion);

  async function start(): Promise<Outcome<unknown>> {
    const result = await startBackTest({ yaml: draft.yaml });
    if (result.ok) setRun({ ...draft, id: result.value.id });
    return result;
  }

  return (
    <Card
      title="Back-test"
      aside={
        <ActionButton variant="secondary" act={start} disabled={!ready}>
          {run ? "Run it again" : "Run the back-test"}
        </ActionButton>
      }
    >
      {outdated && (
        <Notice tone="warn" role="status" title="Out of date: the draft has changed since this back-test." />
      )}
      {run ? (
        <BackTest key={run.id} id={run.id} />
      ) : (
        <p className="text-muted text-sm">
          See which of your agents’ recent actions the draft would have decided differently. Nothing is run,
          and nothing changes.{!ready && " It needs a changed draft without errors."}
        </p>
      )}
    </Card>
  );
}
