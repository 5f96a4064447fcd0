import { describe, expect, it } from "vitest";
import type { Effect } from "../../effects/effect";
import type { ConstraintRule } from "../../intent/constraint";
import {
  call,
  capability,
  constraint,
  file,
  grant,
  judged,
  WORKSPACE,
  type Scenario,
} from "../scenario.test-support";

function under(rule: ConstraintRule, effect: Effect, scenario: Scenario = {}): string {
  return judged(effect, { constraints: [constraint(rule)], ...scenario }).decision;
}

function protect(path: string): ConstraintRule {
  return { type: "protect_paths", paths: [path], access: ["write", "delete"] };
}

describe("protect_paths", () => {
  it.each([
    ["db/migrations", "db/migrations/001.sql", "deny"],
    ["db/migrations/", "DB/Migrations/001.sql", "deny"],
    ["db/migrations", "db/", "deny"],
    ["db/migrations", "db", "deny"],
    ["db/migrations", "db/*/", "deny"],
    ["db/migrations", "d*/m*/*.sql", "deny"],
    ["db/migrations", "**/*.sql", "ask"],
    ["db/migrations", "**/*.pyc", "allow"],
    ["db/migrations", "db/migrations-old/", "allow"],
    ["db/migrations", "db/*.sql", "allow"],
    ["**/*.test.{ts,js}", "src/a.test.js", "deny"],
    ["**/*.test.ts", "src/*.ts", "deny"],
    ["**/*.test.ts", "src/", "ask"],
    ["**/*.test.ts", "dist/", "allow"],
    ["**/*.test.*", "*.log", "allow"],
    ["**/*.test.ts", "src/a.ts", "allow"],
    ["app/[id]/page.tsx", "app/[id]/page.tsx", "deny"],
    ["app/[id]/page.tsx", "app/[id]/*.tsx", "deny"],
    ["app/[...slug]", "app/[...slug]/page.tsx", "deny"],
    ["{{name}}/{a,b}", "{{name}}/{a,b}", "deny"],
    ["../shared", "~/shared/a.ts", "deny"],
    ["~/notes", "~/notes/a.md", "deny"],
    [".", "/tmp/a", "allow"],
  ])("with %s protected, deleting %s: %s", (pattern, path, expected) => {
    expect(under(protect(pattern), file("delete", path))).toBe(expected);
  });

  it("leaves other kinds of access alone", () => {
    expect(under(protect("db"), file("read", "db/a.sql"))).toBe("allow");
  });

  it("holds for both ends of a link, and over a grant or an approval", () => {
    expect(under(protect("db"), file("write", "db/a", { linkedFrom: `${WORKSPACE}/a` }))).toBe("deny");
    expect(under(protect("db"), file("write", "a", { linkedFrom: `${WORKSPACE}/db/a` }))).toBe("deny");
    const scenario = { grants: [grant("filesystem", ["write"], "db")], approved: true };
    expect(under(protect("db"), file("write", "db/a"), scenario)).toBe("deny");
  });

  it("works in a workspace with glob characters in its name", () => {
    expect(under(protect("db"), file("write", "/srv/{a,b} [x]/db/a"), { workspace: "/srv/{a,b} [x]" })).toBe(
      "deny",
    );
  });

  it("quotes the user's words", () => {
    const constraints = [
      { ...constraint(protect("db")), description: "Don't touch db.", inheritedFrom: "INT-1" },
    ];
    expect(judged(file("delete", "db/"), { constraints }).reasons[0]?.message).toBe(
      "This would delete db and everything in it, against the constraint “Don't touch db” from INT-1.",
    );
  });
});

describe("only_paths", () => {
  const rule: ConstraintRule = { type: "only_paths", paths: ["docs/api", "**/*.md"] };

  it.each([
    ["write", "docs/api/a.html", "allow"],
    ["write", "docs", "allow"],
    ["write", "src/*.md", "allow"],
    ["write", "/tmp/a", "allow"],
    ["read", "src/a.ts", "allow"],
    ["write", "src/a.ts", "deny"],
    ["write", "src/*", "deny"],
    ["delete", "docs/", "deny"],
  ] as const)("%s %s: %s", (access, path, expected) => {
    expect(under(rule, file(access, path))).toBe(expected);
  });

  it("is not escaped through a link", () => {
    expect(under(rule, file("write", "src/a.ts", { linkedFrom: `${WORKSPACE}/a.md` }))).toBe("deny");
  });
});

describe("read_only", () => {
  const rule: ConstraintRule = { type: "read_only" };

  it.each([
    file("write", "a"),
    call("write", "example.com"),
    capability("git.commit"),
    capability("mcp.write"),
  ])("denies %j", (effect) => expect(under(rule, effect)).toBe("deny"));

  it.each([file("read", "a"), file("write", "/tmp/a"), call("read", "example.com"), capability("git.fetch")])(
    "allows %j",
    (effect) => expect(under(rule, effect)).toBe("allow"),
  );

  it("holds for a workspace inside a temp folder", () => {
    expect(under(rule, file("write", "/tmp/app/a"), { workspace: "/tmp/app" })).toBe("deny");
  });
});

describe("forbidden capabilities and hosts", () => {
  it("forbids the harsher form too", () => {
    expect(
      under({ type: "forbid_capabilities", capabilities: ["git.push"] }, capability("git.force_push")),
    ).toBe("deny");
  });

  it("keeps to its environment", () => {
    const rule: ConstraintRule = {
      type: "forbid_capabilities",
      capabilities: ["*"],
      environment: "production",
    };
    expect(under(rule, capability("database.read", { environment: "production" }))).toBe("deny");
    expect(under(rule, capability("database.read"))).toBe("allow");
  });

  it("forbids a host with its subdomains", () => {
    const rule: ConstraintRule = { type: "forbid_hosts", hosts: ["Example.com"] };
    expect(under(rule, call("read", "api.example.com."))).toBe("deny");
    expect(under(rule, call("read", "notexample.com"))).toBe("allow");
  });
});

describe("a rule file's constraint", () => {
  it("is named by its file in a denial", () => {
    const constraints = [{ ...constraint(protect("vendor")), origin: "rule_file", file: "AGENTS.md" }];
    const { reasons } = judged(file("write", "vendor/a.c"), { constraints });
    expect(reasons[0].message).toContain("in AGENTS.md");
  });
});
