import { expect, test } from "vitest";
import { startService } from "@/tests/support/loopback-service";
import { compileArgumentCheck } from "./check-arguments";

const DRAFT_07 = "http://json-schema.org/draft-07/schema#";
const checkOf = (value, more = {}) =>
  compileArgumentCheck({ type: "object", properties: { value }, ...more });
const PAIR = [{ type: "string" }, { type: "number" }];

test.each([
  ["2020-12 by default", { prefixItems: PAIR }, {}],
  ["draft-07 where it is named", { items: PAIR }, { $schema: DRAFT_07 }],
  ["draft-07 where nothing else fits", { items: PAIR }, {}],
  ["its own definitions", { $ref: "#/$defs/pair" }, { $defs: { pair: { prefixItems: PAIR } } }],
])("a schema is read as %s", (_how, value, more) => {
  const check = checkOf(value, more);
  expect(check({ value: ["a", 1] })).toEqual({});
  expect(check({ value: ["a", "b"] })).toEqual({ invalid: "value/1 must be number" });
});

test("formats, a server's own keywords and patterns of other languages refuse nothing that fits", () => {
  const check = checkOf({ type: "string", format: "uri", "x-order": 1, pattern: String.raw`^[\w\_\-]+$` });
  expect(check({ value: "a_b" })).toEqual({});
  expect(check({ value: "a b" }).invalid).toContain("pattern");
});

test("a refusal names the member, and does not quote its value", () => {
  const check = checkOf({ enum: ["open", "shut"] }, { additionalProperties: false, required: ["value"] });
  expect(check({ value: "hunter2" }).invalid).toBe(
    'value must be equal to one of the allowed values (["open","shut"])',
  );
  expect(check({ value: "open", other: 1 }).invalid).toContain('"other"');
  expect(check({}).invalid).toContain("value");
});

test("a pattern that would never finish leaves the call unchecked", () => {
  expect(checkOf({ pattern: "^(a+)+$" })({ value: `${"a".repeat(60)}!` }).unchecked).toContain("takes over");
});

test("a reference to another document is not fetched", async () => {
  const { url, seen } = await startService((response) => response.end("{}"));
  expect(checkOf({ $ref: `${url}/schema.json` })({ value: 1 }).unchecked).toContain("cannot be used");
  expect(seen).toEqual([]);
});

test.each([
  [{ multipleOf: 0.01 }, 19.99, 19.995],
  [{ pattern: String.raw`\A[a-z]+\Z` }, "abc", "ab1"],
  [{ pattern: "(?i)^(?P<word>[a-z]+)$" }, "ABC", "AB1"],
  [{ nullable: true, enum: ["a"] }, null, "b"],
  [{ minimum: 0, exclusiveMinimum: true }, 1, 0],
  [{ type: "string", required: true }, "a", 1],
  [{ properties: { required: { type: "boolean" } } }, { required: true }, { required: 1 }],
])("%j means what its author did", (schema, fits, misses) => {
  expect(checkOf(schema)({ value: fits })).toEqual({});
  expect(checkOf(schema)({ value: misses })).toHaveProperty("invalid");
});
