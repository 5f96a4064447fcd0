import { parseDocument } from "yaml";

export interface DraftNames {
  rules: { id: string; description: string; enforced: boolean }[];
  windows: string[];
  profiles: string[];
}

type Members = Record<string, unknown>;

const isObject = (value: unknown): value is Members => typeof value === "object" && value !== null;
const keysOf = (value: unknown): string[] => (isObject(value) ? Object.keys(value) : []);

/** Aliases can make a document contain itself. */
const DEPTH = 4;

/** An imported model may group its invariants, and call their description `rule`. */
function rulesIn(value: unknown, depth = 0): DraftNames["rules"] {
  if (!isObject(value) || depth > DEPTH) return [];
  const { id, description = value.rule, enforce } = value;
  if (typeof id !== "string") return Object.values(value).flatMap((member) => rulesIn(member, depth + 1));
  return [
    { id, description: typeof description === "string" ? description : "", enforced: Boolean(enforce) },
  ];
}

function membersOf(yaml: string): Members {
  try {
    const value: unknown = parseDocument(yaml, { merge: true, uniqueKeys: false }).toJS();
    return isObject(value) ? value : {};
  } catch {
    return {};
  }
}

/** What a form can offer to choose from. It reads as much as it can of a draft that has errors. */
export function namesInDraft(yaml: string): DraftNames {
  const members = membersOf(yaml);
  return {
    rules: rulesIn({ ...members, deprecated: undefined, standing_grants: undefined, metadata: undefined }),
    windows: [...new Set(["business_hours", ...keysOf(members.time_windows)])],
    profiles: [...new Set(["coding", ...keysOf(members.profiles)])],
  };
}
