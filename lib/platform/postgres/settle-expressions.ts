// PostgreSQL prints some expressions one way at first, and another once that text has been restored. Each
// rewriting here gives the second form, which means the same and no longer changes.

const VARCHAR = String.raw`'(?:[^']|'')*'::character varying`;
const CAST_LIST = new RegExp(String.raw`\(ARRAY\[(${VARCHAR}(?:, ${VARCHAR})*)\]\)::text\[\]`, "g");

/** What `varchar_column IN ('a', 'b')` becomes. */
function castEachItem(sql: string): string {
  return sql.replace(
    CAST_LIST,
    (_whole, items: string) => `ARRAY[${items.replace(new RegExp(VARCHAR, "g"), "($&)::text")}]`,
  );
}

const TOKEN = /--.*|'[^']*'|"[^"]*"|[()]| (?:AND|OR) /g;

interface Group {
  start: number;
  end?: number;
  operator?: string;
  /** The group that its text begins with. */
  first?: Group;
}

/** `((a AND b) AND c)`, which `BETWEEN` leaves, becomes `(a AND b AND c)`. */
function flattenChains(sql: string): string {
  const open: Group[] = [];
  const needless: number[] = [];
  for (const { 0: token, index } of sql.matchAll(TOKEN)) {
    const group = open.at(-1);
    if (token === "(") {
      const inner = { start: index };
      if (group?.start === index - 1) group.first = inner;
      open.push(inner);
    } else if (group && token === ")") {
      group.end = index;
      open.pop();
    } else if (group && token.startsWith(" ")) {
      group.operator = token;
      const { first } = group;
      if (first?.operator === token && first.end === index - 1) needless.push(first.start, first.end);
    }
  }
  const cuts = [-1, ...needless.sort((a, b) => a - b)];
  return cuts.map((cut, n) => sql.slice(cut + 1, cuts[n + 1])).join("");
}

/** Only for text that PostgreSQL printed from a parsed form, where every operation has its parentheses. */
export function settleExpressions(sql: string): string {
  return flattenChains(castEachItem(sql));
}
