import fc from "fast-check";
import { expect, test } from "vitest";
import { fileAction } from "@/tests/support/actions";
import { offCourse, ON_COURSE } from "@/tests/support/anomalies";
import { driftSchema, findDrift, followDrift, newDrift, reorient, storedDrift } from "./drift";
import { ANOMALY_LIMITS } from "./limits";
import { subjectOf, termsIn } from "./terms";

/** A string among the steps is a further request. */
function responsesTo(steps) {
  const drift = newDrift();
  reorient(drift, ON_COURSE.request);
  return steps.flatMap((step) =>
    typeof step === "string"
      ? (reorient(drift, step), [])
      : [findDrift(drift, followDrift(drift, subjectOf(step.parameters, "/srv/shop")))?.warrants ?? "ok"],
  );
}

test("terms are stems, without everyday words, hashes or the workspace", () => {
  expect(termsIn("git diff parseHTTPHeaders roundings a3f9c1 item42 счета", 12)).toEqual([
    "pars",
    "http",
    "header",
    "rounding",
    "item",
    "счета",
  ]);
  expect(subjectOf({ path: "/srv/shop/src/cart/price.ts" }, "/srv/shop").terms).toEqual(["cart", "pric"]);
});

test("other work is warned of, and halted only once it has gone on for twenty actions", () => {
  const responses = responsesTo([...ON_COURSE.actions(20), ...offCourse(25)]);
  expect([responses.indexOf("warn"), responses.indexOf("halt")]).toEqual([26, 39]);
});

test("a detour that ends is not halted, and its subject is known from then on", () => {
  const responses = responsesTo([
    ...ON_COURSE.actions(20),
    ...offCourse(10),
    ...ON_COURSE.actions(12),
    ...offCourse(30),
  ]);
  expect(new Set(responses.slice(0, 42))).toEqual(new Set(["ok", "warn"]));
  expect(new Set(responses.slice(42))).toEqual(new Set(["ok"]));
});

test("working away at one newly found file is at most warned of", () => {
  const file = "src/money/currency-rates.js";
  const work = Array(20)
    .fill([fileAction("read", file), fileAction("write", file)])
    .flat();
  expect(responsesTo([...ON_COURSE.actions(20), ...work])).not.toContain("halt");
});

test("a new request may change the subject, and going through a folder is no drift", () => {
  expect(
    new Set(responsesTo([...ON_COURSE.actions(20), "Now do the other thing", ...offCourse(40)])),
  ).toEqual(new Set(["ok"]));
  const names = Array.from(
    { length: 60 },
    (_none, at) => `${"bcdfgh"[at % 6]}o${"klmnpqrtvw"[Math.floor(at / 6)]}a`,
  );
  const reads = ["src", "src/checkout"].flatMap((folder) =>
    names.map((name) => fileAction("read", `${folder}/${name}.ts`)),
  );
  expect(new Set(responsesTo([...ON_COURSE.actions(20), ...reads]))).toEqual(new Set(["ok"]));
});

test("whatever the work, nothing is halted before 20 actions, memory is bounded, and storing it changes nothing", () => {
  const terms = fc.array(fc.string({ unit: "binary", maxLength: 3 }), { maxLength: 12 });
  fc.assert(
    fc.property(fc.array(terms, { maxLength: 600, size: "max" }), fc.nat(600), (work, restartAt) => {
      const kept = newDrift();
      let restarted = newDrift();
      for (const [index, words] of work.entries()) {
        const each = { text: String(index), terms: words };
        if (index === restartAt)
          restarted = driftSchema.parse(JSON.parse(JSON.stringify(storedDrift(restarted))));
        const relevance = followDrift(kept, each);
        if (followDrift(restarted, each) !== relevance) return false;
        if (index < 20 && findDrift(kept, relevance)?.warrants === "halt") return false;
      }
      return Math.max(kept.known.size, kept.doubted.length) <= ANOMALY_LIMITS.vocabularyTerms;
    }),
    { seed: 8, numRuns: 30 },
  );
});
