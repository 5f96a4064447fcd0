import { describe, expect, it } from "vitest";
import { RISK_LEVELS } from "../risk";
import { approvalRule } from "./approval-rule";
import { DEFAULT_WORLD_MODEL_YAML } from "./default-world-model";
import { hasProfile, parseWorldModel, type WorldModel } from "./world-model";

const model = parseWorldModel(DEFAULT_WORLD_MODEL_YAML);
const modelWith = (yaml: string): WorldModel => parseWorldModel(`version: "1.1"\n${yaml}`);

describe("parseWorldModel", () => {
  it("reads the default model, which leaves ids from INV-100 on free", () => {
    expect(model.version).toBe("1.0");
    expect(model.limits).toEqual({
      commandSeconds: 300,
      httpSeconds: 30,
      outputBytes: 2 ** 20,
      grantSeconds: 86_400,
      cpuSeconds: 1_800,
      memoryBytes: 8 * 2 ** 30,
      diskBytes: 10 * 2 ** 30,
      processes: 1_024,
      actionsPerIntent: 1_000_000,
      changedFiles: 250_000,
    });
    for (const { id } of model.invariants) expect(id).toMatch(/^INV-0\d\d$/);
  });

  it("gives absent sections what the default model spells out", () => {
    const bare = modelWith("");
    expect(bare.limits).toEqual(model.limits);
    expect(bare.policies).toEqual(model.policies);
    expect(bare.document.retention).toEqual(model.document.retention);
    expect(bare.environments.key).toBe(model.environments.key);
    expect(bare.businessHours.description).toBe(model.businessHours.description);
    expect(hasProfile(bare, "coding")).toBe(true);
    for (const risk of RISK_LEVELS) expect(approvalRule(bare, risk)).toEqual(approvalRule(model, risk));
  });

  it("adds profiles to the built-in one", () => {
    const custom = modelWith("profiles: { review: { permissions: [] } }");
    expect(["coding", "review", "toString"].map((name) => hasProfile(custom, name))).toEqual([
      true,
      true,
      false,
    ]);
  });

  it("loads a BOM, CRLF, anchors and unknown sections", () => {
    const yaml = '\uFEFFversion: "3.2"\r\nmetadata: &quick { http_seconds: 5 }\r\nlimits: { <<: *quick }\r\n';
    expect(parseWorldModel(yaml).limits).toMatchObject({ httpSeconds: 5, commandSeconds: 300 });
  });

  it.each([
    ["limits: {}\nlimits: {}", /unique at line 3/],
    ["limits:\n\thttp_seconds: 5", /line 3/],
    ["limits: { http_seconds: -1 }", /limits\.http_seconds/],
    ["approvals: { high: { quorom: 2 } }", /approvals\.high.*quorom/],
    ['schema_version: "2.0"', /schema_version/],
    ["business_hours: { time_zone: Mars/Olympus }", /time zone/],
    ["invariants: [{ id: A, description: a }, { id: A, description: b }]", /A is used twice/],
    ["invariants: [{ id: A, description: a, enforce: { when: x } }]", /does not compile/],
    [`paths: { secrets: ["${"{a,b}".repeat(20)}"] }`, /alternatives/],
    [`a: &a [x]\nb: &b [${"*a,".repeat(50)}]\nc: [${"*b,".repeat(50)}]`, /alias/],
  ])("refuses %s", (yaml, fault) => {
    expect(() => modelWith(yaml)).toThrow(fault);
  });

  it.each(["", "[]", "services: { web: {} }"])("refuses the document “%s”", (yaml) => {
    expect(() => parseWorldModel(yaml)).toThrow(/^The world model is not valid/);
  });
});

describe("approvalRule", () => {
  it("follows the risk by default", () => {
    const people = { mode: "people", quorum: 1, intentExpirySeconds: 86_400, actionExpirySeconds: 3600 };
    expect(RISK_LEVELS.map((risk) => approvalRule(model, risk))).toEqual([
      { mode: "automatic" },
      { ...people, separateDuties: false, ownerMayApprove: true },
      { ...people, separateDuties: true, ownerMayApprove: false },
      { mode: "rejected" },
    ]);
  });

  it.each(["{ quorum: 1 }", "{ mode: automatic, quorum: 2 }", "{ mode: people }"])(
    "rejects critical with %s",
    (level) => {
      expect(approvalRule(modelWith(`approvals: { critical: ${level} }`), "critical")).toEqual({
        mode: "rejected",
      });
    },
  );

  it("takes a quorum to mean people", () => {
    const strict = modelWith(
      "approvals: { low: { quorum: 1 }, critical: { quorum: 2, action_expiry_seconds: 60 } }",
    );
    expect(approvalRule(strict, "low").mode).toBe("people");
    expect(approvalRule(strict, "critical")).toMatchObject({
      quorum: 2,
      separateDuties: true,
      actionExpirySeconds: 60,
    });
  });
});

describe("business hours", () => {
  it.each([
    ["{}", "2026-03-04T09:00:00Z", true],
    ["{}", "2026-03-04T17:00:00Z", false],
    ["{}", "2026-03-07T12:00:00Z", false],
    ["{ time_zone: America/New_York }", "2026-03-06T13:30:00Z", false],
    ["{ time_zone: America/New_York }", "2026-03-09T13:30:00Z", true],
    ['{ days: [sat], from: "22:00", to: "06:00" }', "2026-03-08T05:00:00Z", true],
    ['{ days: [sat], from: "22:00", to: "06:00" }', "2026-03-07T05:00:00Z", false],
  ])("%s at %s: %s", (hours, time, expected) => {
    expect(modelWith(`business_hours: ${hours}`).businessHours.includes(Date.parse(time))).toBe(expected);
  });
});
