// Servers write schemas in OpenAPI's dialect and in early drafts, with patterns for their own language.
import { isMembers, type Members } from "../../engine/gateway/loose";

const ANCHORS: Record<string, string> = { "\\A": "^", "\\Z": "$", "\\z": "$" };

/** For Ajv. Some patterns mean something only without Unicode mode. */
export const regExp = Object.assign(
  (given: string, flags: string): RegExp => {
    const [opening = "", modes = ""] = /^\(\?([ims]{1,3})\)/.exec(given) ?? [];
    const pattern = given
      .slice(opening.length)
      .replace(/\\.|\(\?P</gs, (part) => (part === "(?P<" ? "(?<" : (ANCHORS[part] ?? part)));
    try {
      return new RegExp(pattern, flags + modes);
    } catch {
      return new RegExp(pattern, modes);
    }
  },
  { code: "new RegExp" },
);

const BOUNDS = [
  ["exclusiveMinimum", "minimum"],
  ["exclusiveMaximum", "maximum"],
] as const;
const HOLDS_VALUES = /^(?:const|enum|default|examples)$/;
const HOLDS_NAMES = /^(?:properties|patternProperties|\$defs|definitions|dependentSchemas)$/;

const mapMembers = (members: Members, change: (value: unknown, name: string) => unknown): Members =>
  Object.fromEntries(Object.entries(members).map(([name, value]) => [name, change(value, name)]));

/** Rewrites the keywords that Ajv would refuse to compile. */
export function modernise(given: unknown): unknown {
  if (Array.isArray(given)) return given.map(modernise);
  if (!isMembers(given)) return given;
  const schema: Record<string, unknown> = mapMembers(given, (value, name) => {
    if (HOLDS_VALUES.test(name)) return value;
    return HOLDS_NAMES.test(name) && isMembers(value) ? mapMembers(value, modernise) : modernise(value);
  });
  if (typeof schema.required === "boolean") delete schema.required;
  for (const [exclusive, bound] of BOUNDS) {
    if (typeof schema[exclusive] === "boolean")
      schema[exclusive] = schema[exclusive] ? schema[bound] : undefined;
  }
  const { nullable, ...rest } = schema;
  if (nullable === undefined || schema.type !== undefined) return schema;
  return nullable === true ? { anyOf: [{ type: "null" }, rest] } : rest;
}
