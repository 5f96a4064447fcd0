import type { ComponentProps, ReactNode } from "react";
import type { Answer } from "@/app/_server/call";
import { Notice } from "@/components/ui/notice";
import { RollbackPreview } from "./rollback-preview";

type Props = Omit<ComponentProps<typeof RollbackPreview>, "preview"> & { answer: Answer<"rollBackIntent"> };

export function PreviewOrRefusal({ answer, ...props }: Props): ReactNode {
  return answer.ok ? (
    <RollbackPreview preview={answer.value} {...props} />
  ) : (
    <Notice tone="warn" title={answer.problem.detail} />
  );
}
