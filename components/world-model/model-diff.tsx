"use client";

import { parsePatch } from "diff";
import { useMemo, type ReactNode } from "react";
import { TextDiff } from "@/components/changes/diff-view";

/** `patch` is a unified diff of two texts of the model. */
export function ModelDiff({ patch }: { patch: string }): ReactNode {
  const diff = useMemo(
    () => ({ kind: "text" as const, hunks: parsePatch(patch)[0]?.hunks ?? [], cut: false }),
    [patch],
  );
  if (diff.hunks.length === 0) return <p className="text-muted px-4 py-3 text-sm">No line differs.</p>;
  return <TextDiff diff={diff} name="the world model" />;
}
