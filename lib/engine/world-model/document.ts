import type { z } from "zod";
import { error, invalidModel, isError, type Fault, type Path, type Problem } from "./problem";
import { documentSchema, type WorldModelDocument } from "./schema/document";
import { isMembers, normalise, type Members } from "./schema/normalise";
import { findUnknownKeys } from "./schema/unknown-keys";
import { parseYaml } from "./yaml/parse-yaml";

export type { WorldModelDocument };

export interface Reading {
  /** Absent when there is an error. */
  document?: WorldModelDocument | undefined;
  problems: Problem[];
  /** The text says which version it is. */
  statesVersion: boolean;
  /** Where the invariant at this index was written. */
  sourceOf(index: number): Path;
  /** Gives a fault its line. Its path is one in `document`. */
  locate(fault: Fault): Problem;
}

const NOUNS: Record<string, string> = {
  string: "text; put it in quotes",
  array: "a list",
  object: "keys with values",
  record: "keys with values",
  boolean: "true or false",
  number: "a number",
  int: "a whole number",
};

function inPlainWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "invalid_type") return undefined;
  return issue.input === undefined ? "is required" : `must be ${NOUNS[issue.expected] ?? issue.expected}`;
}

/** `INV-100 enforce.when` says more than `invariants.7.enforce.when`. */
function nameOf(path: Path, value: Members): string {
  const [section = "", index, ...rest] = path;
  const list = value[section];
  const item: unknown = Array.isArray(list) ? list[Number(index)] : undefined;
  const isNamed = isMembers(item) && typeof item.id === "string" && rest.length > 0;
  return (isNamed ? `${String(item.id)}: ${rest.join(".")}` : path.join(".")).slice(0, 200);
}

function findDuplicateIds(document: WorldModelDocument): Fault[] {
  const sections = new Map<string, string>();
  return (["deprecated", "invariants", "standing_grants"] as const).flatMap((section) =>
    document[section].flatMap(({ id }, index) => {
      const earlier = sections.get(id.toUpperCase());
      sections.set(id.toUpperCase(), section);
      const clash =
        earlier === "deprecated" ? "is a duplicate of a deprecated id" : "is used twice: a duplicate id";
      return earlier ? error("duplicate_id", [section, index, "id"], `${id} ${clash}.`) : [];
    }),
  );
}

/** Reads the YAML and checks its shape. It never throws. */
export function inspectDocument(yaml: string): Reading {
  const parsed = parseYaml(yaml);
  const written = isMembers(parsed.value) ? parsed.value : {};
  const { value, sources } = normalise(parsed, written);
  const sourceOf = (index: number): Path => sources[index] ?? ["invariants", index];
  const locate = (fault: Fault): Problem => {
    const [section, index, ...rest] = fault.path ?? [];
    const isOfInvariant = section === "invariants" && typeof index === "number";
    return parsed.locate(isOfInvariant ? { ...fault, path: [...sourceOf(index), ...rest] } : fault);
  };
  const reading = { statesVersion: "version" in value, sourceOf, locate };
  if (parsed.problems.length > 0) return { ...reading, problems: parsed.problems };
  if (sources.length === 0 && !Object.keys(written).some((key) => Object.hasOwn(documentSchema.shape, key))) {
    const message = "This is no world model: it has none of its sections, such as `invariants`.";
    return { ...reading, problems: [locate(error("schema", [], message))] };
  }

  const result = documentSchema.safeParse(value, { error: inPlainWords });
  const misshapen = (result.error?.issues ?? []).map(({ path, message }) =>
    error("schema", path as Path, `${message}.`),
  );
  const faults = [...findUnknownKeys(value), ...misshapen].map((fault) => {
    const separator = /^[A-Z]/.test(fault.message) ? ": " : " ";
    return { ...fault, message: nameOf(fault.path ?? [], value) + separator + fault.message };
  });
  const problems = [...faults, ...(result.data ? findDuplicateIds(result.data) : [])].map(locate);
  return { ...reading, problems, document: problems.some(isError) ? undefined : result.data };
}

/** Reads and validates the YAML. What it throws says where the fault is. */
export function readDocument(yaml: string): WorldModelDocument {
  const { document, problems } = inspectDocument(yaml);
  if (!document) throw invalidModel(problems);
  return document;
}
