import { describe, expect, it } from "vitest";
import { parseWorldModel } from "../../world-model/world-model";
import { call, capability, file, grant, judged, NOW, ruling } from "../scenario.test-support";

const GRANTED = "allow intent.granted";
const NOT_GRANTED = "ask intent.not_granted";
const push = capability("git.push", { target: "main" });

describe("grants", () => {
  it("cover what they name and no more", () => {
    const grants = [
      grant("process", ["execute"], "git.push"),
      grant("filesystem", ["write"], "~/.zshrc"),
      grant("network", ["write"], "*.example.com"),
      grant("api", ["write"], "tracker/*"),
    ];
    expect(ruling(push, { grants })).toBe(GRANTED);
    expect(ruling(capability("git.force_push"), { grants })).toBe(NOT_GRANTED);
    expect(ruling(file("write", "~/.zshrc"), { grants })).toBe(GRANTED);
    expect(ruling(file("delete", "~/.zshrc"), { grants })).toBe(NOT_GRANTED);
    expect(ruling(file("write", "~/.zsh*"), { grants })).toBe(NOT_GRANTED);
    expect(ruling(call("write", "api.example.com"), { grants })).toBe(GRANTED);
    expect(ruling(call("write", "api.example.com.evil.test"), { grants })).toBe(NOT_GRANTED);
    expect(ruling(capability("mcp.write", { target: "tracker/create" }), { grants })).toBe(GRANTED);
    expect(ruling(capability("mcp.write", { target: "mail/send" }), { grants })).toBe(NOT_GRANTED);
  });

  it("do not know the world model's placeholders", () => {
    const grants = [grant("filesystem", ["write"], "$HOME")];
    expect(ruling(file("write", "~/.zshrc"), { grants })).toBe(NOT_GRANTED);
  });

  it("cover .git only by name, and never the loss of the whole workspace", () => {
    const deleting = (scope: string) => ({ grants: [grant("filesystem", ["delete"], scope)] });
    expect(ruling(file("delete", "./"), deleting("."))).toBe("ask profile.wholesale_delete");
    expect(ruling(file("delete", ".git/"), deleting("."))).toBe("ask profile.git_internals");
    expect(ruling(file("delete", ".git/"), deleting(".git"))).toBe(GRANTED);
  });

  it("leave the risk as the effects rate it", () => {
    expect(judged(push, { grants: [grant("process", ["execute"], "git.push")] }).riskLevel).toBe("medium");
  });

  it.each([NOW, "not a date"])("lapse with an expiry of %s", (expiresAt) => {
    const grants = [{ ...grant("process", ["execute"], "git.push"), expiresAt }];
    expect(ruling(push, { grants })).toBe("ask permission.expired");
  });

  it.each([
    [undefined, "staging", GRANTED],
    [undefined, "production", "ask profile.production"],
    ["staging", "production", "ask profile.production"],
    ["staging", undefined, GRANTED],
    ["production", "production", GRANTED],
    ["production", "staging", NOT_GRANTED],
  ] as const)("for %s, used in %s: %s", (granted, environment, expected) => {
    const grants = [grant("process", ["execute"], "release.deploy", { environment: granted })];
    expect(ruling(capability("release.deploy", { environment }), { grants })).toBe(expected);
  });

  it("keep to their targets and their risk", () => {
    const grants = [grant("process", ["execute"], "service.control", { targets: ["nginx"] })];
    expect(ruling(capability("service.control", { target: "nginx.service" }), { grants })).toBe(GRANTED);
    expect(ruling(capability("service.control", { target: "postgresql" }), { grants })).toBe(NOT_GRANTED);
    expect(ruling(capability("service.control"), { grants })).toBe(NOT_GRANTED);

    const upToMedium = [grant("process", ["execute"], "git.*", { riskLevel: "medium" })];
    expect(ruling(push, { grants: upToMedium })).toBe(GRANTED);
    expect(ruling(capability("git.force_push"), { grants: upToMedium })).toBe(NOT_GRANTED);
  });

  it("ask for each use, or outside business hours, unless another is in force", () => {
    const eachUse = grant("process", ["execute"], "git.push", { requiresApproval: true });
    const byDay = grant("process", ["execute"], "git.push", { timeWindow: "business_hours" });
    expect(ruling(push, { grants: [eachUse] })).toBe("ask permission.requires_approval");
    expect(ruling(push, { grants: [byDay], now: "2026-03-07T10:00:00Z" })).toBe("ask permission.time_window");
    expect(ruling(push, { grants: [eachUse, byDay] })).toBe(GRANTED);
  });

  it("cover what is critical only by its own name", () => {
    const drop = capability("database.destroy", { environment: "production" });
    const grantsOf = (scope: string) => [grant("process", ["execute"], scope, { environment: "production" })];
    expect(judged(drop, { grants: grantsOf("*") }).decision).toBe("deny");
    expect(ruling(drop, { grants: grantsOf("database.destroy") })).toBe(GRANTED);
  });
});

describe("who could approve", () => {
  const drop = capability("database.destroy", { environment: "production" });

  it("denies what nobody may approve, even once approved", () => {
    expect(judged(drop).riskLevel).toBe("critical");
    expect(ruling(drop, { approved: true })).toBe("deny risk.rejected");
  });

  it("asks once the model names a quorum", () => {
    const worldModel = parseWorldModel('{ version: "2", approvals: { critical: { quorum: 2 } } }');
    expect(judged(drop, { worldModel })).toMatchObject({ decision: "ask", worldModelVersion: "2" });
  });

  it("still asks where the level is automatic", () => {
    const worldModel = parseWorldModel('{ version: "2", approvals: { medium: { mode: automatic } } }');
    expect(ruling(push, { worldModel })).toBe(NOT_GRANTED);
  });
});
