import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { Card } from "@/components/ui/page";
import { BackTest } from "@/components/world-model/back-test/back-test";
import { ModelDiff } from "@/components/world-model/model-diff";
import type { OutputOf } from "@/lib/features/use-cases";
import { ChangeCase } from "./change-case";

/** All that an approver weighs, with the consequences first. */
export function ChangeReview({ change }: { change: OutputOf<"getChange"> }): ReactNode {
  return (
    <>
      {change.baseMoved && (
        <Notice tone="warn" title="Other changes have come first">
          They touched other rules. The lines and the back-test here compare with version {change.baseVersion}
          .
        </Notice>
      )}
      <Card title="Back-test">
        <BackTest id={change.backTestId} />
      </Card>
      <Card title="What changes" flush>
        <ModelDiff patch={change.patch} />
      </Card>
      <Card title="Reasons and evidence">
        <ChangeCase change={change} />
      </Card>
    </>
  );
}
