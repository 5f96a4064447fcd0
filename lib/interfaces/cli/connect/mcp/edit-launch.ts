// Puts words before a server's command, and takes them away again. Each edit is the other's exact inverse, so no
// copy of the file is needed, and what its client has written there in the meantime stays.
import type { Edit, Node } from "jsonc-parser";
import { endOf } from "../settings/json-text";
import type { Launch, McpSettings } from "./find-servers";

type Source = McpSettings["source"];

/** White space, and the comments of both JSON and TOML. */
const TRIVIA = /(?:\s+|(?:#|\/\/)[^\r\n]*|\/\*[^]*?\*\/)*/y;
const SPACE = /\s*/y;

const put = (from: number, to: number, content = ""): Edit => ({ offset: from, length: to - from, content });
const rawOf = (text: string, node: Node): string => text.slice(node.offset, endOf(node));

/** A string in JSON and in TOML, which also wants DEL escaped. */
const quoted = (word: string): string => JSON.stringify(word).replaceAll("\x7f", "\\u007f");

function past(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return offset + (pattern.exec(text)?.[0].length ?? 0);
}

/** The line break and the indentation before a node that starts its line. */
function breakBefore(text: string, { offset }: Node): string | undefined {
  let start = offset;
  while (text[start - 1] === " " || text[start - 1] === "\t") start--;
  const lineEnd = /(?:\r\n?|\n)$/.exec(text.slice(Math.max(start - 2, 0), start))?.[0];
  return lineEnd && lineEnd + text.slice(start, offset);
}

function prepend(text: string, list: Node, items: string[]): Edit {
  const [first] = list.children ?? [];
  if (!first) return put(list.offset + 1, list.offset + 1, items.join(", "));
  const separator = `,${breakBefore(text, first) ?? " "}`;
  return put(first.offset, first.offset, items.join(separator) + separator);
}

/** An `args` to follow `command`, and spelled like it. */
function argsAfter(source: Source, command: Node, items: string[]): string {
  const { text } = source;
  const member = command.parent ?? command;
  const gap = breakBefore(text, member);
  const list = `[${items.join(", ")}]`;
  if (!("statements" in source)) return `,${gap ?? " "}"args": ${list}`;
  const tables = text.slice(member.offset, member.children?.[0]?.offset);
  const start = source.statements.has(member) ? (gap ?? /\r?\n/.exec(text)?.[0] ?? "\n") : `,${gap ?? " "}`;
  return `${start}${tables}args = ${list}`;
}

/** The old command keeps its spelling, and so any variable that the client fills in. */
export function putBefore(source: Source, { command, list }: Launch, words: string[]): Edit[] {
  const { text } = source;
  const spelled = words.map(quoted);
  if (!command) return list ? [prepend(text, list, spelled)] : [];
  const [program = "", ...items] = [...spelled, rawOf(text, command)];
  return list
    ? [put(command.offset, endOf(command), program), prepend(text, list, items)]
    : [put(command.offset, endOf(command), program + argsAfter(source, command, items))];
}

function cutItem(text: string, item: Node): Edit[] {
  const comma = past(TRIVIA, text, endOf(item));
  const cut = put(item.offset, endOf(item));
  return text[comma] === "," ? [cut, put(comma, past(SPACE, text, comma + 1))] : [cut];
}

/** Takes away the first `count` words. `hadNoArgs` says that the list was made for them, and may go with them. */
export function takeAway({ text }: Source, launch: Launch, count: number, hadNoArgs: boolean): Edit[] {
  const { command, list } = launch;
  const all = list?.children ?? [];
  const items = all.slice(0, count);
  const cuts = items.flatMap((item) => cutItem(text, item));
  const [first, last] = [items[0], items.at(-1)];
  if (!command || !list || !first || !last) return cuts;

  const restored = put(command.offset, endOf(command), rawOf(text, last));
  const inside = applyAll(text, cuts, list.offset + 1, endOf(list) - 1);
  if (all.length > count) return [restored, ...cuts];
  const member = list.parent ?? list;
  const follows = member.offset > command.offset && /^,?\s*$/.test(text.slice(endOf(command), member.offset));
  if (hadNoArgs && follows && inside.trim() === "") return [restored, put(endOf(command), endOf(list))];
  // A client that saved the file again has spread the list over lines.
  const isSpread = first.offset > list.offset + 1 && inside.trim() === "";
  return [restored, ...(isSpread ? [put(list.offset + 1, endOf(list) - 1)] : cuts)];
}

/** In one pass: `applyEdits` of jsonc-parser copies the whole text for each edit. */
export function applyAll(text: string, edits: Edit[], from = 0, to = text.length): string {
  let at = from;
  const parts = edits
    .toSorted((one, other) => one.offset - other.offset)
    .map(({ offset, length, content }) => {
      const kept = text.slice(at, offset);
      at = offset + length;
      return kept + content;
    });
  return parts.join("") + text.slice(at, to);
}
