import { statusInWords } from "../../../engine/status-words";

type Words = Readonly<Record<string, string>>;

const byWords = (...statuses: string[]): Words =>
  Object.fromEntries(statuses.map((status) => [statusInWords(status), status]));

/** The API's names by the panel's words, where the two differ. */
const API_NAMES = {
  intentStatus: byWords("approval_pending", "executing"),
  planStatus: byWords("designing", "approval_pending"),
  approvalStatus: { waiting: "pending", refused: "rejected" },
  approvalKind: {
    request: "intent",
    "held action": "action",
    "sandbox run": "sandbox",
    "rule change": "world_model",
    adoption: "rollout",
    "agent setup": "agent",
  },
} satisfies Record<string, Words>;

/** The server's list of the values that a filter takes, as the panel writes them. */
export function choicesInWords(message: string): string {
  return message.replace(/(?<=^--(?:status|kind) must be one of ).*(?=\.$)/, (list) => {
    const names = list.split(", ");
    const words = Object.values<Words>(API_NAMES).find((each) =>
      Object.values(each).every((name) => names.includes(name)),
    );
    const labelOf = (name: string): string =>
      Object.keys(words ?? {}).find((label) => words?.[label] === name) ?? name;
    return names.map((name) => labelOf(name).replaceAll(" ", "-")).join(", ");
  });
}

/** Reads a filter as the panel or the API writes it. The server refuses one that is neither. */
export const inEitherWords =
  (filter: keyof typeof API_NAMES) =>
  (given: string): string => {
    const words = given.toLowerCase().split(/[ _-]/);
    const named = Object.entries(API_NAMES[filter]).find(([label]) => label === words.join(" "));
    return named?.[1] ?? words.join("_");
  };
