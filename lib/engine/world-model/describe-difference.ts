import type { Difference } from "./compare";

const NAMED = 5;

function listed(names: readonly string[]): string {
  const more = names.length > NAMED ? ` and ${names.length - NAMED} more` : "";
  return names.slice(0, NAMED).join(", ") + more;
}

/** Such as "adds INV-100; changes limits". Browsers load this file: import nothing from Node. */
export function describeDifference({ added, modified, deprecated, deleted, sections }: Difference): string {
  const parts = {
    adds: added,
    changes: [...modified, ...sections],
    deprecates: deprecated,
    removes: deleted,
  };
  const said = Object.entries(parts).flatMap(([verb, names]) =>
    names.length > 0 ? `${verb} ${listed(names)}` : [],
  );
  return said.join("; ") || "changes no rule, only comments or layout";
}
