import fc from "fast-check";
import { expect, it } from "vitest";
import { returnPath, signInPath } from "./return-path";

it("keeps a path and its filters", () => {
  expect(returnPath("/intents?status=draft&_rsc=1")).toBe("/intents?status=draft");
  expect(signInPath("/approvals")).toBe("/sign-in?next=%2Fapprovals");
  expect(signInPath("/")).toBe("/sign-in");
});

it.each([
  "//example.com",
  "/\\example.com",
  "/.//example.com",
  "/\t/example.com",
  "https://example.com",
  "//",
])("does not follow %j", (given) => expect(returnPath(given)).toBe("/"));

it("never leads off the site", () => {
  const piece = fc.constantFrom("/", "\\", ".", "..", "\t", "\n", "%2f", "@", ":", "a.example", "?", "#");
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      expect(new URL(returnPath(`/${pieces.join("")}`), "https://remit.test").origin).toBe(
        "https://remit.test",
      );
    }),
    { numRuns: 2000 },
  );
});
