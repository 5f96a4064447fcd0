import { isUtf8 } from "node:buffer";
import { structuredPatch } from "diff";
import { encodingOf } from "../encoding";
import { redactText } from "../redaction/redact";
import type { Diff, TextDiff } from "./checkpoints";
import { readContent } from "./content";
import type { Entry, PathChange } from "./entry";
import { STORE_LIMITS } from "./limits";
import type { ObjectStore } from "./object-store";

const CONTEXT_LINES = 3;
/** Past this many differing lines the shortest diff takes too long to find, and one side replaces the other. */
const MAX_EDITS = 2000;

function textOf(store: ObjectStore, entry: Entry | null): string | undefined {
  if (entry?.kind !== "file") return "";
  const bytes = readContent(store, entry);
  const encoding = encodingOf(bytes);
  const text = new TextDecoder(encoding === "utf-8" && !isUtf8(bytes) ? "latin1" : encoding).decode(bytes);
  return text.includes("\0") ? undefined : redactText(text);
}

const marked = (mark: string, text: string): string[] =>
  text === ""
    ? []
    : text
        .replace(/\n$/, "")
        .split("\n")
        .map((line) => mark + line);

export function diffOf(store: ObjectStore, { before, after }: PathChange): Diff {
  if ([before, after].some((entry) => entry?.kind === "file" && entry.size > STORE_LIMITS.diffBytes))
    return { kind: "too_large" };
  if ([before, after].some((entry) => entry?.kind === "file" && !store.has(entry.hash)))
    return { kind: "no_copy" };
  const [from, to] = [textOf(store, before), textOf(store, after)];
  return from === undefined || to === undefined ? { kind: "binary" } : diffTexts(from, to);
}

export function diffTexts(from: string, to: string): TextDiff {
  const patch = structuredPatch("", "", from, to, "", "", {
    context: CONTEXT_LINES,
    maxEditLength: MAX_EDITS,
  });
  const whole = patch?.hunks ?? [
    { oldStart: 1, newStart: 1, lines: [...marked("-", from), ...marked("+", to)] },
  ];
  let room: number = STORE_LIMITS.diffLines;
  const hunks = whole.flatMap(({ oldStart, newStart, lines }) => {
    const shown = lines.slice(0, Math.max(room, 0));
    room -= lines.length;
    return shown.length > 0 ? { oldStart, newStart, lines: shown } : [];
  });
  return { kind: "text", hunks, cut: room < 0 };
}
