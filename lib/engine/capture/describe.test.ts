import { describe, expect, it } from "vitest";
import type { ConstraintRule } from "../intent/constraint";
import type { Permission } from "../intent/permission";
import { mayRun } from "./capture.test-support";
import { describeConstraintRule, describePermission } from "./describe";

describe("describePermission", () => {
  it.each<[string, Permission]>([
    [
      "Deploy in staging, asking each time",
      mayRun("release.deploy", { environment: "staging", requiresApproval: true }),
    ],
    ["Push commits (only dev and qa)", mayRun("git.push", { targets: ["dev", "qa"] })],
    [
      "Do anything, up to medium risk, during business hours",
      mayRun("*", { riskLevel: "medium", timeWindow: "business_hours" }),
    ],
    [
      "Read and write to ~/.zshrc",
      { resource: "filesystem", actions: ["read", "write"], scope: ["~/.zshrc"] },
    ],
    ["Send data to any host", { resource: "network", actions: ["write"], scope: ["*"] }],
    ["Use the MCP tool github/*", { resource: "api", actions: ["execute"], scope: ["github/*"] }],
  ])("%s", (sentence, permission) => {
    expect(describePermission(permission)).toBe(sentence);
  });
});

describe("describeConstraintRule", () => {
  it.each<[string, ConstraintRule]>([
    [
      "No writes or deletes under migrations/",
      { type: "protect_paths", paths: ["**/migrations"], access: ["write", "delete"] },
    ],
    ["No deletes in the workspace", { type: "protect_paths", paths: ["."], access: ["delete"] }],
    ["Changes only under docs/ or to Makefile", { type: "only_paths", paths: ["docs", "Makefile"] }],
    ["No changes of any kind", { type: "read_only" }],
    [
      "In production, may not do anything",
      { type: "forbid_capabilities", capabilities: ["*"], environment: "production" },
    ],
    [
      "May not push commits, nor deploy",
      { type: "forbid_capabilities", capabilities: ["git.push", "release.deploy"] },
    ],
    ["No contact with any host", { type: "forbid_hosts", hosts: ["*"] }],
    ["Shown to the agent, but not enforced", { type: "note" }],
  ])("%s", (sentence, rule) => {
    expect(describeConstraintRule(rule)).toBe(sentence);
  });
});
