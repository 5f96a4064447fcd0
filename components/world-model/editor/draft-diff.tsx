import { createTwoFilesPatch } from "diff";
import { useMemo, type ReactNode } from "react";
import { Card } from "@/components/ui/page";
import { ModelDiff } from "@/components/world-model/model-diff";

/** The page does not respond while this is worked out. */
const DIFF_MS = 200;

export function DraftDiff({ base, yaml }: { base: string; yaml: string }): ReactNode {
  const patch = useMemo(
    () => createTwoFilesPatch("a", "b", base, yaml, "", "", { timeout: DIFF_MS, context: 2 }),
    [base, yaml],
  );
  return (
    <Card title="Your changes" flush>
      {patch === undefined ? (
        <p className="text-muted px-4 py-3 text-sm">
          Too many lines differ to compare them here. The submitted change shows them all.
        </p>
      ) : (
        <ModelDiff patch={patch} />
      )}
    </Card>
  );
}
