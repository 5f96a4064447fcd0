import fc from "fast-check";
import { expect, test } from "vitest";
import { scanMembers } from "./scan-members";

const depthOf = (value) =>
  typeof value === "object" && value !== null ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;

test("any message gives its own id and depth, however it is spaced", () => {
  const id = fc.oneof(fc.integer(), fc.string());
  fc.assert(
    fc.property(id, fc.jsonValue(), fc.nat(3), (id, value, indent) => {
      const message = { params: { arguments: { value: { id: "inner", value } } }, id };
      const scan = scanMembers(JSON.stringify(message, null, indent));
      expect(scan).toEqual({ rawId: JSON.stringify(id), depth: depthOf(message) });
    }),
    { seed: 7, numRuns: 500 },
  );
});

test("an id too large for a number is kept as written", () => {
  expect(scanMembers('{"id":9007199254740993}').rawId).toBe("9007199254740993");
});

test.each([
  ['{"method":"ping","method":"tools/call"}', "method", true],
  [String.raw`{"method":"ping","m\u0065thod":"tools/call"}`, "method", true],
  ['{"Method":"tools/call"}', "Method", true],
  ['{"params":{"name":"read","NAME":"write"}}', "NAME", false],
  ['{"params":{"arguments":{"path":"a","Path":"b"}}}', "Path", false],
  ['{"params":{"arguments":{"edits":[{"old":1,"old":2}]}}}', "old", false],
])("%s is ambiguous", (text, ambiguous, inEnvelope) => {
  expect(scanMembers(text)).toMatchObject({ ambiguous, inEnvelope });
});

test("names in text, in neighbouring objects, or of another case deep down are not", () => {
  const given = { text: '"text": "\\', list: [{ a: 1 }, { a: 2 }], env: { path: "a", PATH: "b" } };
  expect(scanMembers(JSON.stringify({ params: { arguments: given } })).ambiguous).toBeUndefined();
});
