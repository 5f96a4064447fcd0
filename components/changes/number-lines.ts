import type { Diff } from "@/lib/platform/checkpoints/checkpoints";

type Hunk = Extract<Diff, { kind: "text" }>["hunks"][number];

export interface NumberedLine {
  /** A `gap` stands for unchanged lines between hunks, and a `remark` is about the line before it. */
  kind: "same" | "added" | "removed" | "remark" | "gap";
  before?: number;
  after?: number;
  text: string;
  /** It ended in a carriage return, which `text` leaves out. */
  crlf?: boolean;
}

export function numberLines(hunks: readonly Hunk[]): NumberedLine[] {
  return hunks.flatMap(({ oldStart, newStart, lines }, index) => {
    let [before, after] = [oldStart, newStart];
    const numbered = lines.map((line): NumberedLine => {
      const crlf = line.endsWith("\r");
      const text = line.slice(1, crlf ? -1 : undefined);
      if (line.startsWith("\\")) return { kind: "remark", text: text.trim() };
      if (line.startsWith("+")) return { kind: "added", after: after++, text, crlf };
      if (line.startsWith("-")) return { kind: "removed", before: before++, text, crlf };
      return { kind: "same", before: before++, after: after++, text, crlf };
    });
    return index === 0 ? numbered : [{ kind: "gap", text: "Unchanged lines are left out" }, ...numbered];
  });
}
