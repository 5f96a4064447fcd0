import type { ReactNode } from "react";
import { Exact } from "@/components/ui/code";

export function RawRequest({
  text,
  label = "The request, word for word",
}: {
  text: string;
  label?: string;
}): ReactNode {
  return (
    <blockquote
      aria-label={label}
      tabIndex={0}
      className="border-line-strong max-h-64 overflow-y-auto border-l-2 py-0.5 pl-3 wrap-anywhere whitespace-pre-wrap"
    >
      <Exact text={text} />
    </blockquote>
  );
}
