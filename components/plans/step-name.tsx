import type { ReactNode } from "react";
import { Code, Exact } from "@/components/ui/code";

/** Other steps know it by its id, so that shows beside its title. */
export function StepName({
  step: { id, title },
}: {
  step: { id: string; title?: string | undefined };
}): ReactNode {
  if (title === undefined) return <Exact text={id} />;
  return (
    <>
      <Exact text={title} />{" "}
      <span className="text-muted font-normal">
        <Code>{id}</Code>
      </span>
    </>
  );
}
