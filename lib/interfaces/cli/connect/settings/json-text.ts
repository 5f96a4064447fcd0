// Edits of JSON with comments. `modify` of jsonc-parser reformats the lines around an edit, and drops the
// comments beside what it removes; these leave every other character as it is.
import {
  applyEdits,
  createScanner,
  parseTree,
  printParseErrorCode,
  type Edit,
  type Node,
  type ParseError,
} from "jsonc-parser";
import type { CommandError } from "../../../../platform/errors";
import { unusable } from "../file-changes";

export interface JsonText {
  file: string;
  text: string;
  root: Node;
}

export function faultAt(
  { file, text }: Pick<JsonText, "file" | "text">,
  offset: number,
  cause: string,
): CommandError {
  return unusable(file, cause, text.slice(0, offset).split(/\r\n?|\n/).length);
}

function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

/** A file with no value in it is given an empty object. */
export function parseJson(file: string, text: string): JsonText {
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    // A space in place of the byte-order mark keeps the offsets right.
    root = parseTree(text.replace(/^\uFEFF/, " "), errors, {
      allowTrailingComma: true,
      allowEmptyContent: true,
    });
  } catch {
    throw unusable(file, "it is nested too deeply");
  }
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
    throw faultAt({ file, text }, error.offset, `it is not valid JSON (${cause.toLowerCase()})`);
  }
  const eol = lineEndOf(text);
  if (!root) return parseJson(file, `${text}${/(^\uFEFF?|[\r\n])$/.test(text) ? "" : eol}{}${eol}`);
  if (root.type !== "object") throw faultAt({ file, text }, root.offset, "it must hold a JSON object");
  return { file, text, root };
}

/** Refuses a name that is given twice, as clients differ on which of the two counts. */
export function memberOf(json: JsonText, object: Node | undefined, name: string): Node | undefined {
  if (object?.type !== "object") return undefined;
  const [first, second] = (object.children ?? []).filter(({ children }) => children?.[0]?.value === name);
  if (second) throw faultAt(json, second.offset, `"${name}" is given twice; merge the two`);
  return first?.children?.[1];
}

export const endOf = (node: Node): number => node.offset + node.length;

function edited({ file, text }: JsonText, edits: Edit[]): JsonText {
  return parseJson(file, applyEdits(text, edits));
}

/** The offset of the comma after `node`, if it has one. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** Where the white space that ends at `offset` starts. */
function spaceBefore(text: string, offset: number): number {
  return text.slice(0, offset).trimEnd().length;
}

function indentAt(text: string, offset: number): string {
  const start = Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset)) + 1;
  return /^[ \t]*/.exec(text.slice(start, offset))?.[0] ?? "";
}

function indentStep({ text, root }: JsonText): string {
  return indentAt(text, root.children?.[0]?.offset ?? 0) || "  ";
}

function render(json: JsonText, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentStep(json)).replaceAll("\n", lineEndOf(json.text) + indent);
}

/** Adds `value` as the last item of a list, or under `name` as the last member of an object. */
export function append(json: JsonText, container: Node, value: unknown, name?: string): JsonText {
  const { text } = json;
  const close = endOf(container) - 1;
  const last = container.children?.at(-1);
  const gap = text.slice(spaceBefore(text, close), close);
  const lineBreak = gap.search(/[\r\n]/);
  const at = close - gap.length + Math.max(lineBreak, 0);
  const label = name === undefined ? "" : `${JSON.stringify(name)}: `;
  const hasTrailingComma = last !== undefined && commaAfter(text, last) !== undefined;

  const outer = indentAt(text, container.offset);
  const indent =
    last && indentAt(text, last.offset).length > outer.length
      ? indentAt(text, last.offset)
      : outer + indentStep(json);
  const eol = lineEndOf(text);
  const item =
    last && lineBreak < 0
      ? ` ${label}${JSON.stringify(value)}`
      : eol + indent + label + render(json, value, indent);
  const ending = hasTrailingComma ? "," : !last && lineBreak < 0 ? eol + outer : "";
  const comma = last && !hasTrailingComma ? [{ offset: endOf(last), length: 0, content: "," }] : [];
  return edited(json, [...comma, { offset: at, length: 0, content: item + ending }]);
}

export function replace(json: JsonText, node: Node, value: unknown): JsonText {
  const content = render(json, value, indentAt(json.text, node.offset));
  return edited(json, [{ offset: node.offset, length: node.length, content }]);
}

/** Undoes `append`: takes out an item or a member, with its comma and the white space before it. */
export function remove(json: JsonText, value: Node): JsonText {
  const { text } = json;
  const node = value.parent?.type === "property" ? value.parent : value;
  const container = node.parent ?? json.root;
  const cut = (from: number, to: number): Edit => ({ offset: from, length: to - from, content: "" });
  if (holdsOnly(json, container, node))
    return edited(json, [cut(container.offset + 1, endOf(container) - 1)]);

  const previous = container.children?.[container.children.indexOf(node) - 1];
  const comma = commaAfter(text, node) ?? (previous && commaAfter(text, previous));
  const space = spaceBefore(text, node.offset);
  const lineBreak = text.slice(space, node.offset).search(/[\r\n]/);
  // If more follows on the line, the break before it stays: it may be what ends a comment.
  const endsLine = /^,?[ \t]*[\r\n]/.test(text.slice(endOf(node)));
  const from = lineBreak < 0 ? space : endsLine ? space + lineBreak : node.offset;
  return edited(json, [cut(from, endOf(node)), ...(comma === undefined ? [] : [cut(comma, comma + 1)])]);
}

/** Whether `container` has nothing in it, not even a comment, besides `child`. */
export function holdsOnly({ text }: JsonText, container: Node, child: Node): boolean {
  const around =
    text.slice(container.offset + 1, child.offset) + text.slice(endOf(child), endOf(container) - 1);
  return /^[\s,]*$/.test(around);
}
