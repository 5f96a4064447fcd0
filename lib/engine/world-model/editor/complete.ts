import type { JsonSchema } from "../schema/document";
import { completeCondition } from "./complete-condition";
import { cursorAt, ITEM } from "./cursor-path";
import type { Suggestion, Suggestions } from "./suggestion";

/** A schema and all its alternatives. */
function branchesOf(given: unknown): JsonSchema[] {
  if (typeof given !== "object" || given === null) return [];
  const schema = given as JsonSchema;
  return [schema, ...[...(schema.anyOf ?? []), ...(schema.oneOf ?? [])].flatMap(branchesOf)];
}

function schemasAt(root: JsonSchema, path: string[]): JsonSchema[] {
  return path.reduce(
    (schemas, name) =>
      schemas.flatMap((schema) =>
        branchesOf(name === ITEM ? schema.items : (schema.properties?.[name] ?? schema.additionalProperties)),
      ),
    branchesOf(root),
  );
}

function keysOf({ properties = {} }: JsonSchema): Suggestion[] {
  return Object.entries(properties).map(([label, member]) => ({
    label,
    kind: "key",
    about: branchesOf(member)[0]?.description,
    insert: `${label}: `,
  }));
}

function valuesOf(schema: JsonSchema): Suggestion[] {
  const values =
    schema.enum ??
    (schema.const === undefined ? (schema.type === "boolean" ? [true, false] : []) : [schema.const]);
  return values.map((value) => ({ label: String(value), kind: "value", about: schema.description }));
}

/** What could come next, after the model's text up to the cursor. */
export function complete(before: string, schema: JsonSchema): Suggestions {
  const { path, atKey } = cursorAt(before);
  if (path.includes("when")) {
    // A quote or a bar at the start is YAML's, and no part of the condition.
    return completeCondition(
      before.slice(before.lastIndexOf("when:") + "when:".length).replace(/^ *(["']|[|>][+-]?)/, ""),
    );
  }
  const line = before.slice(before.lastIndexOf("\n") + 1);
  const typed = /(?<![\w.])[\w.]*$/.exec(line)?.[0] ?? "";
  if (/(^|\s)#|:$/.test(line)) return { typed, options: [] };
  const options = schemasAt(schema, path).flatMap((each) => [
    ...(atKey ? keysOf(each) : []),
    ...valuesOf(each),
  ]);
  return { typed, options: [...new Map(options.map((option) => [option.label, option])).values()] };
}
