import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { CAPABILITIES, type CapabilityName } from "../effects/capabilities";
import type { Effect } from "../effects/effect";
import type { ConstraintRule } from "../intent/constraint";
import { riskExceeds } from "../risk";
import { judgementSchema, type Judgement } from "./judgement";
import {
  call,
  capability,
  constraint,
  file,
  grant,
  judged,
  ruling,
  type Scenario,
} from "./scenario.test-support";

const push = capability("git.push");
const edit = file("write", "a.ts");
const readOnly = [constraint({ type: "read_only" })];

describe("the intent's state", () => {
  it.each([
    [{ status: "draft" }, "intent.draft"],
    [{ status: "completed" }, "intent.ended"],
    [{ status: "rejected" }, "intent.ended"],
    [{ status: "violated" }, "intent.ended"],
    [{ halted: true }, "intent.halted"],
  ] as const)("denies everything under %j", (state, rule) => {
    expect(ruling([], { ...state, mode: "shadow", approved: true })).toBe(`deny ${rule}`);
  });

  it("works within the profile while approval is pending", () => {
    expect(ruling(edit, { status: "approval_pending" })).toBe("allow");
    expect(ruling(push, { status: "approval_pending" })).toBe("ask intent.not_granted");
  });
});

describe("the five checks", () => {
  const failed = (effect: Effect, scenario?: Scenario): string[] =>
    Object.entries(judged(effect, scenario).checks).flatMap(([name, passed]) => (passed ? [] : [name]));

  it("fail one by one", () => {
    const eachUse = [grant("process", ["execute"], "git.push", { requiresApproval: true })];
    const expectedBehavior = [{ description: "Reads the code", activity: "read" as const }];
    expect(failed(edit)).toEqual([]);
    expect(failed(push, { approved: true })).toEqual(["goalAlignment", "sideEffectsAcceptable"]);
    expect(failed(edit, { constraints: readOnly })).toEqual(["constraintCompliance"]);
    expect(failed(edit, { expectedBehavior })).toEqual(["behavioralMatch"]);
    expect(failed({ kind: "unknown", cause: "unresolved", detail: "delete $X" })).toEqual([
      "sideEffectsAcceptable",
    ]);
    expect(failed(push, { grants: eachUse })).toEqual(["authorized"]);
  });

  it("only warns of unexpected behaviour, and never of reading", () => {
    const expectedBehavior = [{ description: "Runs the tests", activity: "run" as const }];
    expect(ruling(edit, { expectedBehavior })).toBe("allow behavior.unexpected");
    expect(ruling(file("read", "a.ts"), { expectedBehavior })).toBe("allow");
  });
});

describe("judge", () => {
  it("only watches in shadow mode", () => {
    expect(judged(push, { mode: "shadow" })).toMatchObject({ decision: "allow", wouldBe: "ask" });
    expect(judged(edit, { mode: "shadow", constraints: readOnly })).toMatchObject({
      decision: "allow",
      wouldBe: "deny",
    });
    expect(judged(edit, { mode: "shadow" })).not.toHaveProperty("wouldBe");
  });

  it("lets validators tighten, but not loosen", () => {
    const says = (decision: "allow" | "deny") => [{ rule: "custom", message: "Because.", decision }];
    expect(ruling(edit, { validatorReasons: says("deny") })).toBe("deny custom");
    expect(ruling(push, { validatorReasons: says("allow") })).toBe("ask intent.not_granted");
  });

  it("denies when a rule throws", () => {
    const tooMany = constraint({ type: "only_paths", paths: ["{a,b}".repeat(40)] });
    expect(ruling(edit, { constraints: [tooMany], mode: "shadow" })).toBe("deny engine.error");
    expect(ruling({ kind: "telepathy" } as unknown as Effect)).toBe("deny engine.error");
  });

  it("keeps the reasons few and short, however many the effects", () => {
    const effects = Array.from({ length: 5000 }, (_, index) =>
      file("write", `/srv/${"x".repeat(900)}/${index}`),
    );
    const { reasons } = judged([...effects, file("write", ".claude/settings.json")]);
    expect(reasons.map(({ decision }) => decision)).toEqual(["deny", "ask", "ask", "ask"]);
    expect(reasons.at(-1)?.message).toContain("and 4997 more");
    expect(JSON.stringify(reasons).length).toBeLessThan(2000);
  });
});

describe("properties", () => {
  const RUNS = { seed: 20_260_304, numRuns: 400 };
  const strictness = ({ decision }: Judgement): number => ["allow", "ask", "deny"].indexOf(decision);

  const start = fc.constantFrom("", "", "~/", "/tmp/", "/srv/");
  const name = fc.constantFrom("src", "db", "a.ts", ".env", ".git", ".claude", "*", "*.ts", "**");
  const path = fc
    .tuple(start, fc.array(name, { minLength: 1, maxLength: 3 }))
    .map(([from, names]) => from + names.join("/"));
  const access = fc.constantFrom("read", "write", "delete");
  const capabilityName = fc.constantFrom(...(Object.keys(CAPABILITIES) as CapabilityName[]));
  const environment = fc.constantFrom(undefined, undefined, "staging", "production");
  const host = fc.constantFrom("example.com", "localhost");
  const effect = fc.oneof(
    {
      weight: 4,
      arbitrary: fc
        .tuple(access, path, fc.constantFrom("", "/"))
        .map(([how, at, end]) => file(how, at + end)),
    },
    fc.tuple(fc.constantFrom("read", "write"), host).map(([how, at]) => call(how, at)),
    fc.tuple(capabilityName, environment).map(([which, where]) => capability(which, { environment: where })),
    fc
      .constantFrom("opaque", "unresolved")
      .map((cause): Effect => ({ kind: "unknown", cause, detail: "do it" })),
  );
  const anyConstraint = fc
    .oneof(
      fc
        .tuple(path, access)
        .map(([at, how]): ConstraintRule => ({ type: "protect_paths", paths: [at], access: [how] })),
      path.map((at): ConstraintRule => ({ type: "only_paths", paths: [at] })),
      capabilityName.map((which): ConstraintRule => ({ type: "forbid_capabilities", capabilities: [which] })),
      host.map((at): ConstraintRule => ({ type: "forbid_hosts", hosts: [at] })),
      fc.constant<ConstraintRule>({ type: "read_only" }),
    )
    .map(constraint);
  const anyGrant = fc.oneof(
    fc.tuple(access, path).map(([how, at]) => grant("filesystem", [how], at)),
    fc
      .tuple(capabilityName, environment, fc.boolean())
      .map(([which, where, requiresApproval]) =>
        grant("process", ["execute"], which, { environment: where, requiresApproval }),
      ),
  );
  const effects = fc.array(effect, { maxLength: 3 });
  const scenario = fc.record({
    constraints: fc.array(anyConstraint, { maxLength: 2 }),
    grants: fc.array(anyGrant, { maxLength: 4 }),
    secretRead: fc.boolean(),
  });

  it("does not depend on the order of effects, constraints or grants", () => {
    const essence = ({ decision, checks, riskLevel, reversible, reasons }: Judgement) => [
      { decision, checks, riskLevel, reversible },
      new Set(reasons.map(({ rule }) => rule)),
    ];
    fc.assert(
      fc.property(effects, scenario, (list, given) => {
        const reversed = {
          ...given,
          constraints: given.constraints.toReversed(),
          grants: given.grants.toReversed(),
        };
        expect(essence(judged(list.toReversed(), reversed))).toEqual(essence(judged(list, given)));
      }),
      RUNS,
    );
  });

  it("is never loosened by another effect or constraint, nor tightened by a grant", () => {
    fc.assert(
      fc.property(effects, scenario, effect, anyConstraint, anyGrant, (list, given, extra, limit, leave) => {
        const before = judged(list, given);
        const withEffect = judged([...list, extra], given);
        const withConstraint = judged(list, { ...given, constraints: [...given.constraints, limit] });
        const withGrant = judged(list, { ...given, grants: [...given.grants, leave] });
        expect(strictness(withEffect)).toBeGreaterThanOrEqual(strictness(before));
        expect(strictness(withConstraint)).toBeGreaterThanOrEqual(strictness(before));
        expect(strictness(withGrant)).toBeLessThanOrEqual(strictness(before));
        expect(riskExceeds(before.riskLevel, withEffect.riskLevel)).toBe(false);
      }),
      RUNS,
    );
  });

  it("lets an approval answer every ask and no deny", () => {
    fc.assert(
      fc.property(effects, scenario, (list, given) => {
        const { decision, reasons } = judged(list, given);
        const released = judged(list, { ...given, approved: true });
        expect(released).toMatchObject({ decision: decision === "deny" ? "deny" : "allow", reasons });
      }),
      RUNS,
    );
  });

  it("explains whatever it stops", () => {
    fc.assert(
      fc.property(effects, scenario, (list, given) => {
        const { decision, reasons, checks, riskLevel } = judgementSchema.parse(judged(list, given));
        if (decision === "allow") return;
        expect(reasons[0]).toMatchObject({ decision, message: expect.stringMatching(/^This would .+\.$/) });
        expect(reasons[0]?.suggestion).toBeTruthy();
        expect(Object.values(checks)).toContain(false);
        if (decision === "ask") expect(riskLevel).not.toBe("low");
      }),
      RUNS,
    );
  });
});
