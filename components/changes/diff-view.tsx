"use client";

import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { useMemo, useState, type ReactNode } from "react";
import { readApi } from "@/components/shell/read-api";
import { Button } from "@/components/ui/button";
import { Exact } from "@/components/ui/code";
import { counted, formatCount } from "@/components/ui/words";
import type { Diff } from "@/lib/platform/checkpoints/checkpoints";
import { numberLines, type NumberedLine } from "./number-lines";

const WHY_NO_LINES = {
  binary: "A binary file, with no lines to show.",
  too_large: "Too large to compare by line.",
  no_copy: "The store had no room for a copy, so there are no lines to show.",
  secret: "This file may hold credentials, so its lines are not shown.",
};

const LINES_AT_ONCE = 500;

const LOOKS = {
  same: { sign: "", said: "", row: "" },
  added: { sign: "+", said: "Added", row: "bg-good-soft" },
  removed: { sign: "−", said: "Removed", row: "bg-bad-soft" },
} as const;

const NUMBER = "text-muted w-px px-1.5 text-right align-top whitespace-nowrap tabular-nums select-none";

function Line({ line: { kind, before, after, text, crlf } }: { line: NumberedLine }): ReactNode {
  if (kind === "gap" || kind === "remark") {
    return (
      <tr className={clsx(kind === "gap" && "bg-hover")}>
        <td colSpan={4} className="text-muted px-3 py-0.5 font-sans">
          {text}
        </td>
      </tr>
    );
  }
  const { sign, said, row } = LOOKS[kind];
  return (
    <tr className={row}>
      <td className={NUMBER}>{before}</td>
      <td className={NUMBER}>{after}</td>
      <td className="relative w-px px-1 align-top font-semibold select-none">
        <span aria-hidden>{sign}</span>
        <span className="sr-only">{said}</span>
      </td>
      {/* The override keeps right-to-left letters in the order in which a program reads them. */}
      <td className="pr-2 wrap-anywhere whitespace-pre-wrap [unicode-bidi:bidi-override]">
        <Exact text={text} />
        {crlf && kind !== "same" && <span className="text-muted ml-1 select-none">‹CR›</span>}
      </td>
    </tr>
  );
}

function Remark({ children }: { children: ReactNode }): ReactNode {
  return <p className="text-muted flex flex-wrap items-center gap-2 px-3 py-2 text-xs">{children}</p>;
}

export function TextDiff({ diff, name }: { diff: Extract<Diff, { kind: "text" }>; name: string }): ReactNode {
  const lines = useMemo(() => numberLines(diff.hunks), [diff]);
  const [shown, setShown] = useState(LINES_AT_ONCE);
  if (lines.length === 0 && !diff.cut)
    return <Remark>No lines to show: the file is empty, or only a redacted secret differs.</Remark>;
  const count = (wanted: string): number => lines.filter(({ kind }) => kind === wanted).length;
  return (
    <>
      <table aria-label={`Lines of ${name}`} className="w-full font-mono text-xs leading-5 [tab-size:4]">
        <thead className="sr-only">
          <tr>
            {["Line before", "Line after", "Change", "Text"].map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lines.slice(0, shown).map((line, index) => (
            <Line key={index} line={line} />
          ))}
        </tbody>
      </table>
      <Remark>
        {counted(count("added"), "line")} added, {formatCount(count("removed"))} removed
        {diff.cut && <strong className="text-warn font-medium">The rest is too long to show.</strong>}
        {lines.length > shown && (
          <Button size="small" className="text-ink" onClick={() => setShown(shown + LINES_AT_ONCE)}>
            Show more ({counted(lines.length - shown, "line")} left)
          </Button>
        )}
      </Remark>
    </>
  );
}

/** `path` is of the API, and answers with a `Diff`. */
export function DiffView({ path, name }: { path: string; name: string }): ReactNode {
  const { data, error, refetch } = useQuery({
    queryKey: ["diff", path],
    queryFn: ({ signal }) => readApi<Diff>(path, signal),
    retry: false,
  });
  if (data?.kind === "text") return <TextDiff diff={data} name={name} />;
  if (data) {
    return <Remark>{WHY_NO_LINES[data.kind]}</Remark>;
  }
  if (!error) return <Remark>Reading the diff…</Remark>;
  return (
    <Remark>
      <span role="alert">The diff could not be read. {error.message}</span>
      <Button size="small" className="text-ink" onClick={() => void refetch()}>
        Try again
      </Button>
    </Remark>
  );
}
