/** Stands in a path for any item of a list. */
export const ITEM = "-";

export interface Cursor {
  /** The keys and items around it. In a value, that value's key is the last. */
  path: string[];
  /** A key could be written here. */
  atKey: boolean;
}

const LINE = /^( *)((?:- +|-$)*)(?:([\w.-]+):(?= |$))?(.*)$/;

function stepsOf(line: string): { steps: { column: number; name: string }[]; rest: string } {
  const [, indent = "", dashes = "", key, rest = ""] = LINE.exec(line) ?? [];
  const steps = [...dashes.matchAll(/-/g)].map(({ index }) => ({
    column: indent.length + index,
    name: ITEM,
  }));
  if (key) steps.push({ column: indent.length + dashes.length, name: key });
  return { steps, rest };
}

/** Follows the brackets that are open on the cursor's own line. */
function withinBrackets(outer: Cursor, rest: string): Cursor {
  const open: Cursor[] = [];
  let cursor = outer;
  for (const [token, key] of rest.matchAll(/"[^"]*"|'[^']*'|([\w.-]+): |[{}[\],]/g)) {
    if (token === "{" || token === "[")
      open.push(
        (cursor =
          token === "{"
            ? { path: cursor.path, atKey: true }
            : { path: [...cursor.path, ITEM], atKey: false }),
      );
    else if (token === "}" || token === "]") open.pop();
    else if (token === ",") cursor = open.at(-1) ?? outer;
    else if (key && cursor.atKey) cursor = { path: [...cursor.path, key], atKey: false };
  }
  return cursor;
}

/** Where the end of `before` is in the document. It goes by indentation, since a text being typed seldom parses. */
export function cursorAt(before: string): Cursor {
  const lines = before.split("\n");
  const last = lines.pop() ?? "";
  const { steps, rest } = stepsOf(last);
  const path = steps.map(({ name }) => name);
  const atKey = path.every((name) => name === ITEM);
  let limit = last.search(/[^ ]|$/);
  for (const line of lines.reverse()) {
    if (limit === 0 && path[0] !== ITEM) break;
    for (const { column, name } of stepsOf(line).steps.reverse()) {
      // A list may stand at the same indentation as its key.
      if (column < limit || (column === limit && name !== ITEM && path[0] === ITEM)) {
        path.unshift(name);
        limit = column;
      }
    }
  }
  return path.includes("when") ? { path, atKey: false } : withinBrackets({ path, atKey }, rest);
}
