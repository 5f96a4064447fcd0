import type { ReactNode } from "react";
import { Code } from "@/components/ui/code";
import { Annotated } from "@/components/ui/facts";
import type { Check } from "@/lib/engine/intent/check";
import { checkInWords, ORIGIN_WORDS } from "@/lib/engine/intent/describe-check";

export function CheckText({ check, showOrigin = true }: { check: Check; showOrigin?: boolean }): ReactNode {
  const { origin, deliverable } = check;
  const notes = [showOrigin && origin && ORIGIN_WORDS[origin], deliverable && `For “${deliverable}”`];
  return (
    <Annotated note={notes.filter(Boolean).join(" · ")}>
      {checkInWords(check).map((part, index) =>
        typeof part === "string" ? (
          <span key={index} className="text-muted">
            {part}
          </span>
        ) : (
          // A line break in a command starts another command, so it must show.
          <span key={index} className="whitespace-pre-wrap">
            <Code>{part.exact}</Code>
          </span>
        ),
      )}
    </Annotated>
  );
}
