import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { CAPABILITIES } from "../effects/capabilities";
import { structuredIntentSchema, type StructureClaim } from "../intent/structured-intent";
import { RISK_LEVELS, riskExceeds } from "../risk";
import { applyClaim } from "./apply-claim";
import { capture, mayRun, PLACE } from "./capture.test-support";

const DEPLOY = "Deploy to production, but don't touch src/";

const claimed = (request: string, from: "person" | "agent", claim: StructureClaim) =>
  applyClaim(capture(request), claim, { from, place: PLACE });

describe("an agent's claim", () => {
  it("names only a request that no person has to approve", () => {
    expect(claimed(DEPLOY, "agent", { what: "Fix a typo" }).what).toMatch(/^Deploy to production/);
    expect(claimed("fix teh readme", "agent", { what: "Fix a typo" }).what).toBe("Fix a typo");
  });

  it("never lowers the risk, or drops a permission or a constraint", () => {
    const claims = fc.record(
      {
        what: fc.constant("Something harmless"),
        riskLevel: fc.constantFrom(...RISK_LEVELS),
        constraints: fc.subarray(["Don't deploy", "Keep it short", "You can edit src/"]),
        permissions: fc.array(fc.constantFrom("*", ...Object.keys(CAPABILITIES)).map((name) => mayRun(name))),
      },
      { requiredKeys: [] },
    );
    const requests = fc.constantFrom("Fix it", "Push it", DEPLOY, "Wipe prod");
    fc.assert(
      fc.property(requests, claims, (request, claim) => {
        const before = capture(request);
        const after = structuredIntentSchema.parse(claimed(request, "agent", claim));
        expect(riskExceeds(before.riskLevel, after.riskLevel)).toBe(false);
        expect(after.permissions).toEqual(expect.arrayContaining(before.permissions));
        expect(after.constraints).toEqual(expect.arrayContaining(before.constraints));
      }),
      { seed: 20260304, numRuns: 200 },
    );
  });

  it("is rated by what it asks for, and cannot put words in the requester's mouth", () => {
    const permissions = [{ ...mayRun("package.publish"), quote: "Publish it" }];
    expect(claimed("Fix it", "agent", { permissions, riskLevel: "low" })).toMatchObject({
      riskLevel: "high",
      riskReasons: ["It asks to publish a package or release, which cannot be undone."],
    });
  });

  it("can raise the risk, and is named for it", () => {
    const { riskLevel, riskReasons } = claimed("Fix it", "agent", { riskLevel: "high" });
    expect([riskLevel, riskReasons[0]]).toEqual(["high", "The agent rated it high."]);
  });
});

describe("a person's correction", () => {
  it("lowers the risk only by giving up permissions", () => {
    expect(claimed(DEPLOY, "person", { riskLevel: "low" }).riskLevel).toBe("high");
    expect(claimed(DEPLOY, "person", { permissions: [] }).riskLevel).toBe("low");
  });

  it("keeps the request's own constraints unless it says to replace them", () => {
    expect(claimed(DEPLOY, "person", { constraints: [] }).constraints).toHaveLength(1);
    expect(claimed(DEPLOY, "agent", { constraints: [], replaceConstraints: true }).constraints).toHaveLength(
      1,
    );
  });

  it("replaces constraints and behaviours with plain sentences", () => {
    const claim = {
      constraints: ["Don't change anything"],
      replaceConstraints: true,
      expectedBehavior: ["Runs the tests"],
    };
    expect(claimed(DEPLOY, "person", claim)).toMatchObject({
      constraints: [{ rule: { type: "read_only" } }],
      expectedBehavior: [{ activity: "run" }],
    });
  });

  it("cannot pass a constraint off as an approver's", () => {
    const constraints = [
      { description: "Hands off", rule: { type: "read_only" }, origin: "approver" } as const,
    ];
    expect(claimed(DEPLOY, "person", { constraints, replaceConstraints: true }).constraints).toMatchObject([
      { origin: "request" },
    ]);
  });
});
