// smol-toml gives values but not their places, and an edit that keeps every other byte needs the places.
import type { Node, NodeType } from "jsonc-parser";
import { parse, TomlError } from "smol-toml";
import { unusable } from "../file-changes";
import type { JsonText } from "../settings/json-text";

/** TOML as the tree that JSON has, so that one reader serves both. Only strings have a value. */
export interface TomlText extends JsonText {
  /** The members that have a line to themselves, rather than a place in an inline table. */
  statements: ReadonlySet<Node>;
}

interface Token {
  raw: string;
  offset: number;
}

type OpenNode = { -readonly [Key in keyof Node]: Node[Key] } & { children: Node[] };

/** A comment, each of the four kinds of string, a mark, or a bare word. */
const TOKEN =
  /#[^\r\n]*|"""(?:[^\\]|\\[^])*?"{3,5}|'''[^]*?'{3,5}|"[^"\\]*(?:\\.[^"\\]*)*"|'[^']*'|[[\]{}=,.\n]|[^\s[\]{}=,.#"']+/g;

function nodeAt(type: NodeType, { raw, offset }: Token): OpenNode {
  const value = /^["']/.test(raw) ? parse(`value = ${raw}`).value : raw;
  return { type, offset, length: raw.length, children: [], ...(type === "string" && { value }) };
}

/** Takes the text to be valid. */
class TreeBuilder {
  readonly root = nodeAt("object", { raw: "", offset: 0 });
  readonly statements = new Set<Node>();
  readonly #tokens: Token[];
  readonly #members = new Map<Node, Map<unknown, OpenNode>>();
  #at = 0;

  constructor(text: string) {
    this.#tokens = [...text.matchAll(TOKEN)].flatMap(({ 0: raw, index }) =>
      raw.startsWith("#") ? [] : { raw, offset: index },
    );
    let table = this.root;
    while (this.#skip("\n") !== "") {
      if (this.#next.raw === "[") table = this.#header();
      else this.statements.add(this.#pair(table));
    }
  }

  get #next(): Token {
    return this.#tokens[this.#at] ?? { raw: "", offset: 0 };
  }

  #take(): Token {
    const token = this.#next;
    this.#at++;
    return token;
  }

  /** Gives what follows. */
  #skip(...marks: string[]): string {
    while (marks.includes(this.#next.raw)) this.#at++;
    return this.#next.raw;
  }

  #add(table: OpenNode, key: Node, value: OpenNode, offset = key.offset): Node {
    const member: Node = { type: "property", offset, length: 0, children: [key, value] };
    table.children.push(member);
    value.parent = member;
    this.#members.set(
      table,
      (this.#members.get(table) ?? new Map<unknown, OpenNode>()).set(key.value, value),
    );
    return member;
  }

  #enter(table: OpenNode, key: Node, type: "object" | "array"): OpenNode {
    const known = this.#members.get(table)?.get(key.value);
    if (known) return known;
    const made = nodeAt(type, { raw: "", offset: key.offset });
    this.#add(table, key, made);
    return made;
  }

  /** Reads a dotted key. Gives its last part, and the table that the others lead to. */
  #key(start: OpenNode): [table: OpenNode, key: Node] {
    let [table, key] = [start, nodeAt("string", this.#take())];
    while (this.#next.raw === ".") {
      this.#take();
      const inner = this.#enter(table, key, "object");
      table = inner.type === "array" ? (inner.children.at(-1) as OpenNode) : inner;
      key = nodeAt("string", this.#take());
    }
    return [table, key];
  }

  #header(): OpenNode {
    const { offset } = this.#take();
    const isList = this.#next.raw === "[";
    this.#skip("[");
    const named = this.#enter(...this.#key(this.root), isList ? "array" : "object");
    this.#skip("]");
    if (!isList) return named;
    const item = nodeAt("object", { raw: "", offset });
    named.children.push(item);
    return item;
  }

  #pair(table: OpenNode): Node {
    const { offset } = this.#next;
    const place = this.#key(table);
    this.#skip("=");
    return this.#add(...place, this.#value(), offset);
  }

  #value(): OpenNode {
    const first = this.#take();
    if (/^["']/.test(first.raw)) return nodeAt("string", first);
    if (first.raw !== "[" && first.raw !== "{") {
      // A number or a date may be several tokens.
      while (!["", "\n", ",", "]", "}"].includes(this.#next.raw)) this.#take();
      return nodeAt("number", first);
    }
    const node = nodeAt(first.raw === "[" ? "array" : "object", first);
    while (!["", "]", "}"].includes(this.#skip("\n", ","))) {
      if (node.type === "array") node.children.push(this.#value());
      else this.#pair(node);
    }
    node.length = this.#take().offset + 1 - node.offset;
    return node;
  }
}

export function parseToml(file: string, text: string): TomlText {
  // A space in place of the byte-order mark keeps the offsets right.
  const plain = text.replace(/^\uFEFF/, " ");
  try {
    parse(plain, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file, which may hold secrets.
    const cause = /: (.*)/.exec(error.message)?.[1];
    throw unusable(file, `it is not valid TOML (${cause})`, error.line);
  }
  const { root, statements } = new TreeBuilder(plain);
  return { file, text, root, statements };
}
