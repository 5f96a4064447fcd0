import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { CopyButton } from "./copy-button";
import { hasHidden, revealInPieces } from "./reveal";
import { counted } from "./words";

/** Text exactly as it was sent, with whatever would be invisible made visible. */
export function Exact({ text }: { text: string }): ReactNode {
  return revealInPieces(text).map((piece, index) =>
    piece.hidden ? (
      <mark key={index} className="bg-bad-soft text-bad rounded-sm font-mono text-xs">
        {piece.text}
      </mark>
    ) : (
      piece.text
    ),
  );
}

export function Code({ children }: { children: string }): ReactNode {
  return (
    <code className="font-mono text-[0.93em] wrap-anywhere [unicode-bidi:isolate]">
      <Exact text={children} />
    </code>
  );
}

/** More than this may not fit the block, and its reader must know that there is more to scroll to. */
const SHORT = { lines: 6, chars: 400 };

interface CodeBlockProps {
  label: string;
  text: string;
  tall?: boolean;
  /** The same text, drawn in another way. */
  children?: ReactNode;
}

export function CodeBlock({ label, text, tall, children }: CodeBlockProps): ReactNode {
  const lines = text.trimEnd().split("\n").length;
  const isLong = lines > SHORT.lines || text.length > SHORT.chars;
  return (
    <div className="bg-sunken min-w-0 rounded-lg border">
      <div className="text-muted flex items-center justify-between gap-2 border-b py-0.5 pr-1 pl-3 text-xs">
        <span>
          {label}
          {isLong && ` · ${counted(lines, "line")}, ${counted(text.length, "character")}`}
          {hasHidden(text) && <strong className="text-bad font-medium"> · has hidden characters</strong>}
        </span>
        <CopyButton text={text} label={label.toLowerCase()} />
      </div>
      {/* The override keeps right-to-left letters in the order in which a shell reads them. */}
      <pre
        role="group"
        aria-label={label}
        tabIndex={0}
        className={clsx(
          "text-ink overflow-y-auto px-3 py-2.5 font-mono text-sm wrap-anywhere whitespace-pre-wrap -outline-offset-2 [unicode-bidi:bidi-override]",
          !tall && "max-h-96",
        )}
      >
        {children ?? <Exact text={text} />}
      </pre>
    </div>
  );
}

export function Disclosure({
  summary,
  isOpen,
  children,
}: {
  summary: string;
  isOpen?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <details open={isOpen} className="group/disclosure">
      <summary className="text-muted hover:text-ink inline-flex min-h-6 list-none items-center gap-1 text-sm [&::-webkit-details-marker]:hidden">
        <ChevronRight className="size-3.5 group-open/disclosure:rotate-90" aria-hidden />
        {summary}
      </summary>
      <div className="mt-2">{children}</div>
    </details>
  );
}

export function RawRecord({ record }: { record: unknown }): ReactNode {
  return (
    <Disclosure summary="Raw record">
      <CodeBlock label="JSON" text={JSON.stringify(record, null, 2)} />
    </Disclosure>
  );
}
