// Each edit rewrites only the lines of one entry, so comments, order and layout stay as they were typed.
import {
  Document,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  Pair,
  visit,
  YAMLMap,
  YAMLSeq,
  type Node,
} from "yaml";
import type { Path } from "../problem";
import { parseYaml } from "./parse-yaml";

const LAYOUT = { lineWidth: 0, flowCollectionPadding: false, verifyAliasOrder: false } as const;

function toNode(value: unknown): Node {
  const node = new Document().createNode(value, { aliasDuplicateObjects: false });
  visit(node, {
    // Quoted, a condition's own quotes would be escaped. On lines of its own it reads as it was written.
    Pair(_key, { key, value: text }) {
      if (isScalar(key) && key.value === "when" && isScalar(text)) text.type = "BLOCK_LITERAL";
    },
  });
  return node;
}

function lastChildOf(node: unknown): unknown {
  if (isPair(node)) return isNode(node.value) ? node.value : node.key;
  return isCollection(node) && !node.flow ? node.items.at(-1) : undefined;
}

/** An entry's own lines, without the comments above and below it. */
function linesOf(text: string, entry: unknown): { start: number; end: number; indent: string } {
  const first = ((isPair(entry) ? entry.key : entry) as Node).range?.[0] ?? 0;
  let start = text.lastIndexOf("\n", first - 1) + 1;
  // An item's dash, and its anchor, may be on an earlier line than its content.
  while (!isPair(entry) && start > 0 && !/^ *-(\s|$)/.test(text.slice(start, start + 200)))
    start = text.lastIndexOf("\n", start - 2) + 1;
  let leaf = entry;
  for (let child = lastChildOf(leaf); child; child = lastChildOf(leaf)) leaf = child;
  const last = text.slice(0, (leaf as Node).range?.[1]).trimEnd().length;
  const lineEnd = text.indexOf("\n", last);
  const indent = /^ */.exec(text.slice(start, start + 200))?.[0] ?? "";
  return { start, end: lineEnd < 0 ? text.length : lineEnd + 1, indent };
}

function render(entry: unknown, indent: string): string {
  const holder = isPair(entry) ? new YAMLMap() : new YAMLSeq();
  holder.items.push(entry as never);
  const head = (isPair(entry) ? entry.key : entry) as Node;
  [head.commentBefore, head.spaceBefore] = [undefined, false];
  for (let node = entry; lastChildOf(node); node = lastChildOf(node))
    if (isCollection(node)) node.comment = undefined;
  return new Document(holder, { merge: true }).toString(LAYOUT).replace(/^(?=.)/gm, indent);
}

function splice(text: string, start: number, end: number, lines: string): string {
  const before = text.slice(0, start);
  return before + (before === "" || before.endsWith("\n") ? "" : "\n") + lines + text.slice(end);
}

function blockAt(document: Document, path: Path): YAMLMap | YAMLSeq | undefined {
  const node: unknown = path.length === 0 ? document.contents : document.getIn(path, true);
  return (isMap(node) || isSeq(node)) && !node.flow ? node : undefined;
}

function pairOf(map: unknown, name: string | number): Pair | undefined {
  return isMap(map) ? map.items.find(({ key }) => isScalar(key) && key.value === name) : undefined;
}

/**
 * Lets `change` alter a copy of the section `path[0]`, or only of its item `path[1]` where that has lines of its
 * own. `change` gets a holder, and the key or index of the thing within it.
 */
function rewrite(
  yaml: string,
  [section = "", index]: Path,
  change: (holder: YAMLMap | YAMLSeq, key: string | number, resolved: unknown) => void,
): string {
  const { text, document, value } = parseYaml(yaml);
  const sectionValue = (value as Record<string, unknown>)[section];
  const resolved = index === undefined ? sectionValue : (sectionValue as unknown[])[Number(index)];
  const list = index === undefined ? undefined : blockAt(document, [section]);
  if (list) {
    const item = list.items[Number(index)] as Node;
    const holder = new YAMLSeq();
    holder.items.push(item.clone());
    change(holder, 0, resolved);
    const { start, end, indent } = linesOf(text, item);
    return splice(text, start, end, holder.items.map((each) => render(each, indent)).join(""));
  }

  const changeIn = (root: YAMLMap): void => {
    if (index === undefined) return change(root, section, resolved);
    if (!isSeq(root.get(section, true))) root.set(section, toNode(sectionValue));
    change(root.get(section, true) as unknown as YAMLSeq, index, resolved);
  };
  const root = blockAt(document, []);
  if (!isMap(root)) {
    const whole = document.clone();
    changeIn(whole.contents as YAMLMap);
    return whole.toString(LAYOUT);
  }
  const pair = pairOf(root, section);
  const holder = new YAMLMap();
  if (pair) holder.items.push(pair.clone());
  changeIn(holder);
  const { start, end, indent } = linesOf(text, pair ?? root.items.at(-1));
  const lines = holder.items
    .map(({ key, value: held }) => render(new Pair(isNode(key) ? key : toNode(key), held), indent))
    .join("");
  if (pair) return splice(text, start, end, lines);
  const tail = /^\.\.\.\s*$/m.test(text.slice(end)) ? end : text.length;
  return splice(text, tail, tail, `\n${lines}`);
}

/** `resolved` is the list with aliases and merges applied, for one that is not written out here. */
function append(holder: YAMLMap | YAMLSeq, key: string | number, resolved: unknown, item: unknown): void {
  const list: unknown = holder.get(key, true);
  if (!isSeq(list))
    return holder.set(key, toNode([...(Array.isArray(resolved) ? (resolved as unknown[]) : []), item]));
  if (list.flow)
    [list.flow, list.commentBefore, list.comment] = [false, list.commentBefore ?? list.comment, undefined];
  list.items.push(toNode(item));
}

/** Adds to the end of a top-level list, which is made if need be. */
export function appendItem(yaml: string, section: string, item: object): string {
  const { text, document } = parseYaml(yaml);
  const list = blockAt(document, [section]);
  const pair = pairOf(blockAt(document, []), section);
  if (isScalar(pair?.value) && pair.value.source === "") {
    const { end, indent } = linesOf(text, new Pair(pair.key));
    return splice(text, end, end, render(toNode(item), `${indent}  `));
  }
  if (!isSeq(list)) return rewrite(yaml, [section], (...place) => append(...place, item));
  const { end, indent } = linesOf(text, list.items.at(-1));
  return splice(text, end, end, render(toNode(item), indent));
}

export function removeItem(yaml: string, path: Path): string {
  return rewrite(yaml, path, (holder, key) => holder.delete(key));
}

type Members = Record<string, unknown>;

function mapIn(holder: YAMLMap | YAMLSeq, key: string | number, resolved: unknown): YAMLMap {
  if (!isMap(holder.get(key, true))) holder.set(key, toNode(resolved));
  return holder.get(key, true) as unknown as YAMLMap;
}

function setMembers(map: YAMLMap, resolved: Members, members: Members): void {
  for (const [name, value] of Object.entries(members)) {
    if (JSON.stringify(value) === JSON.stringify(resolved[name])) continue;
    const own: unknown = map.get(name, true);
    const isMapping = typeof value === "object" && value !== null && !Array.isArray(value);
    if (value === null) map.delete(name);
    else if (isMap(own) && isMapping && !own.anchor) {
      const gone = Object.keys(resolved[name] as Members).map((each) => [each, null] as const);
      setMembers(own, resolved[name] as Members, { ...Object.fromEntries(gone), ...value });
    } else {
      const fresh = (toNode({ [name]: value }) as YAMLMap).get(name, true) as Node;
      if (isScalar(own) && isScalar(fresh)) fresh.comment = own.comment;
      map.set(name, fresh);
    }
  }
}

/** Replaces these members of a list's item. Null removes one. */
export function changeItem(yaml: string, path: Path, members: Members): string {
  return rewrite(yaml, path, (holder, key, resolved) =>
    setMembers(mapIn(holder, key, resolved), resolved as Members, members),
  );
}

export function appendWithinItem(yaml: string, path: Path, member: string, item: object): string {
  return rewrite(yaml, path, (holder, key, resolved) =>
    append(mapIn(holder, key, resolved), member, (resolved as Members)[member], item),
  );
}

/** Replaces the values that are there already. Only `version` is added if it is not. */
export function stampValues(yaml: string, version: string, others: [Path, string | number][]): string {
  const { text, document } = parseYaml(yaml);
  const root = blockAt(document, []);
  if (!document.has("version")) {
    if (!root)
      return stampValues(
        rewrite(text, ["version"], (map) => map.set("version", "0")),
        version,
        others,
      );
    const { start, indent } = linesOf(text, root.items[0]);
    // The comment right above the first key is that key's.
    const top = text.slice(0, start).replace(/(?<=\n\n)(?:#.*\n)+$/, "").length;
    return stampValues(splice(text, top, top, `${indent}version: "0"\n\n`), version, others);
  }
  return [[["version"], version] as const, ...others]
    .flatMap(([path, value]) => {
      const node: unknown = document.getIn(path, true);
      return isNode(node) && node.range ? { range: node.range, value } : [];
    })
    .sort((a, b) => b.range[0] - a.range[0])
    .reduce((stamped, { range: [start, end], value }) => {
      const gap = /\s/.test(stamped.charAt(start - 1)) || !root ? "" : " ";
      const rest = /\s*$/.exec(stamped.slice(start, end))?.[0] ?? "";
      const beforeComment = stamped.charAt(end) === "#" && rest === "" ? " " : rest;
      return stamped.slice(0, start) + gap + JSON.stringify(value) + beforeComment + stamped.slice(end);
    }, text);
}
