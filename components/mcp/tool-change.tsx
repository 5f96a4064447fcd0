import type { ReactNode } from "react";
import { TextDiff } from "@/components/changes/diff-view";
import type { TextDiff as Lines } from "@/lib/platform/checkpoints/checkpoints";

export function ToolChange({ diff }: { diff: Lines }): ReactNode {
  return (
    <div className="bg-sunken overflow-clip rounded-lg border">
      <TextDiff diff={diff} name="the tool’s definition" />
    </div>
  );
}
