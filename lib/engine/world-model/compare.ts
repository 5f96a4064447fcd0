import { z } from "zod";
import { includesAgent, type AgentIdentity } from "./audience";
import type { WorldModelDocument } from "./schema/document";
import type { Audience } from "./schema/parts";

const ids = z.array(z.string());

export const differenceSchema = z.object({
  /** Invariants and standing grants, by id. */
  added: ids,
  modified: ids,
  deprecated: ids,
  deleted: ids,
  /** The other sections that differ. */
  sections: ids,
});
export type Difference = z.infer<typeof differenceSchema>;

const NOT_SECTIONS = ["version", "last_updated", "invariants", "standing_grants", "metadata"];

type Entry = { id: string; applies_to?: Audience | undefined };

const entriesOf = (document: WorldModelDocument): Map<string, Entry> =>
  new Map([...document.invariants, ...document.standing_grants].map((entry) => [entry.id, entry]));

/** The schema gives keys one order, so equal values have equal JSON. */
const differ = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);

/** By meaning: comments, layout and the order of invariants make no difference. */
export function compareDocuments(before: WorldModelDocument, after: WorldModelDocument): Difference {
  const [old, current] = [entriesOf(before), entriesOf(after)];
  const gone = [...old.keys()].filter((id) => !current.has(id));
  const retired = new Set(after.deprecated.map(({ id }) => id));
  const deprecated = gone.filter((id) => retired.has(id));
  return {
    added: [...current.keys()].filter((id) => !old.has(id)),
    modified: [...current].flatMap(([id, entry]) => (old.has(id) && differ(old.get(id), entry) ? id : [])),
    deprecated,
    deleted: gone.filter((id) => !retired.has(id)),
    sections: (Object.keys(after) as (keyof WorldModelDocument)[]).filter(
      (key) =>
        !NOT_SECTIONS.includes(key) &&
        !(key === "deprecated" && deprecated.length > 0) &&
        differ(before[key], after[key]),
    ),
  };
}

export function idsIn({ added, modified, deprecated, deleted }: Difference): string[] {
  return [...added, ...modified, ...deprecated, ...deleted];
}

/** These bear on no agent's work. */
const GOVERNING_SECTIONS = ["policies", "retention", "deprecated", "schema_version"];

export function affectedBy<Agent extends AgentIdentity>(
  before: WorldModelDocument,
  after: WorldModelDocument,
  agents: readonly Agent[],
): Agent[] {
  const difference = compareDocuments(before, after);
  if (difference.sections.some((section) => !GOVERNING_SECTIONS.includes(section))) return [...agents];
  const both = [entriesOf(before), entriesOf(after)];
  const touched = idsIn(difference).flatMap((id) => both.flatMap((entries) => entries.get(id) ?? []));
  return agents.filter((agent) =>
    touched.some(({ applies_to }) => includesAgent(applies_to, agent, "to_bind")),
  );
}
