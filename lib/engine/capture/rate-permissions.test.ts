import { describe, expect, it } from "vitest";
import type { Permission } from "../intent/permission";
import { mayRun, PLACE } from "./capture.test-support";
import { ratePermissions } from "./rate-permissions";

const levelOf = (permission: Permission) => ratePermissions([permission], PLACE).level;

describe("ratePermissions", () => {
  it.each([
    ["filesystem", "delete", "src/**", "low"],
    ["filesystem", "write", "/tmp/scratch", "low"],
    ["filesystem", "write", "config/production.yml", "low"],
    ["filesystem", "write", "~/.zshrc", "medium"],
    ["filesystem", "read", "/etc/hosts", "medium"],
    ["filesystem", "write", "/etc/hosts", "high"],
    ["filesystem", "write", "~/.ssh/config", "high"],
    ["filesystem", "write", ".git/hooks", "high"],
    ["filesystem", "delete", "../sibling", "high"],
    ["filesystem", "read", "~", "high"],
    ["filesystem", "read", "src/*/../../..", "high"],
    ["filesystem", "read", "{src,/etc}", "high"],
    ["network", "write", "api.example.com", "medium"],
    ["network", "write", "*", "high"],
    ["network", "read", "db.prod.example.com", "high"],
    ["api", "execute", "github/*", "medium"],
    ["api", "execute", "*", "high"],
    ["process", "execute", "git.commit", "low"],
    ["process", "execute", "git.*", "high"],
    ["process", "execute", "no.such_thing", "high"],
    ["process", "execute", "*", "critical"],
    ["process", "execute", "!(git.push)", "critical"],
  ] as const)("rates %s %s of %s as %s", (resource, action, scope, level) => {
    expect(levelOf({ resource, actions: [action], scope: [scope] })).toBe(level);
  });

  it("rates production higher, whether it is the environment or the target", () => {
    expect(levelOf(mayRun("database.read", { environment: "production" }))).toBe("high");
    expect(levelOf(mayRun("database.destroy", { targets: ["shop-prod"] }))).toBe("critical");
  });

  it("lets no condition lower a rating", () => {
    expect(levelOf(mayRun("git.force_push", { riskLevel: "low", requiresApproval: true }))).toBe("high");
  });

  it("gives the worst reason first, and one for each quote", () => {
    const permissions = [
      { ...mayRun("git.push"), quote: "Force push" },
      mayRun("secret.read"),
      { ...mayRun("git.force_push"), quote: "Force push" },
    ];
    expect(ratePermissions(permissions, PLACE).reasons).toEqual([
      "“Force push” asks to overwrite or delete history on a remote, which cannot be undone.",
      "It asks to read credentials, which goes beyond everyday development.",
    ]);
  });
});
