/** What `JSON.parse` does not tell about a message. */
export interface Scan {
  /** The id as it was written, since a large number would not survive parsing. */
  rawId?: string | undefined;
  depth: number;
  /** A member that a server might read otherwise than Remit has. */
  ambiguous?: string | undefined;
  /** That member is at the top, where it could turn any message into a call. */
  inEnvelope?: boolean;
}

const STRUCTURE = /["{}[\]]/g;
const AFTER_NAME = /\s*:\s*/y;
const SCALAR = /"(?:[^"\\]|\\.){0,1000}"|[-+.\w]+/y;

/** Down to a tool's own arguments, names are compared as Go and .NET do, whatever their case. */
const FOLDED_DEPTH = 3;
const DECISIVE = [
  ["method", "params", "id"],
  ["name", "arguments"],
];

const folded = (name: string): string => name.toUpperCase().toLowerCase();

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); ; end = text.indexOf('"', end + 1)) {
    let escapes = 0;
    while (text[end - escapes - 1] === "\\") escapes++;
    if (escapes % 2 === 0) return end + 1;
  }
}

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** `text` must be valid JSON. Of two members with one name, some parsers take the first and others the last. */
export function scanMembers(text: string): Scan {
  const scan: Scan = { depth: 0 };
  const open: (Set<string> | undefined)[] = [];
  for (let at = 0, mark; (mark = matchAt(STRUCTURE, text, at));) {
    at = mark.index + 1;
    if (mark[0] === "{" || mark[0] === "[") scan.depth = Math.max(scan.depth, open.push(undefined));
    else if (mark[0] !== '"') open.pop();
    else {
      const end = endOfString(text, mark.index);
      const colon = matchAt(AFTER_NAME, text, end);
      at = end + (colon?.[0].length ?? 0);
      if (!colon) continue;
      const name = JSON.parse(text.slice(mark.index, end)) as string;
      const level = open.length - 1;
      const key = level < FOLDED_DEPTH ? folded(name) : name;
      const names = (open[level] ??= new Set());
      const isAmbiguous = names.has(key) || (key !== name && DECISIVE[level]?.includes(key));
      if (isAmbiguous && !scan.inEnvelope) Object.assign(scan, { ambiguous: name, inEnvelope: level === 0 });
      names.add(key);
      if (level === 0 && name === "id") scan.rawId = matchAt(SCALAR, text, at)?.[0];
    }
  }
  return scan;
}
