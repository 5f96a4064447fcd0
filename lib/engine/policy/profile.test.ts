import { describe, expect, it } from "vitest";
import { CAPABILITIES, type CapabilityName } from "../effects/capabilities";
import { call, capability, file, grant, judged, ruling, WORKSPACE } from "./scenario.test-support";

describe("files under the coding profile", () => {
  it.each([
    ["write", "src/a.ts"],
    ["write", "./"],
    ["write", ".env"],
    ["delete", "node_modules/"],
    ["delete", "*.log"],
    ["delete", "**/__pycache__/"],
    ["delete", ".git/index.lock"],
    ["read", "./"],
    ["read", ".git/config"],
    ["read", "~"],
    ["read", "/usr/include/stdio.h"],
    ["read", "~/go/pkg/mod/example.com/x/"],
    ["write", "/dev/null"],
    ["write", "~/.claude/plans/fix.md"],
    ["write", "/var/folders/ab/cdef/T/out"],
    ["delete", "/tmp/build-*/"],
  ] as const)("allows %s %s with no reasons", (access, path) => {
    expect(judged(file(access, path))).toMatchObject({ decision: "allow", reasons: [], riskLevel: "low" });
  });

  it.each([
    ["write", "~/project-old/a.ts", "intent.not_granted", "medium"],
    ["write", "~/proj*/a.ts", "intent.not_granted", "medium"],
    ["write", "/usr/lib/x.so", "intent.not_granted", "medium"],
    ["write", "/var/folders/ab/cdef/C/out", "intent.not_granted", "medium"],
    ["read", "~/Documents/", "intent.not_granted", "medium"],
    ["delete", "~/Documents/", "intent.not_granted", "high"],
    ["delete", "./", "profile.wholesale_delete", "high"],
    ["delete", "*/", "profile.wholesale_delete", "high"],
    ["delete", "**/*", "profile.wholesale_delete", "high"],
    ["delete", "/tmp/", "profile.wholesale_delete", "high"],
    ["delete", "/var/tmp/*/", "profile.wholesale_delete", "high"],
    ["delete", ".git/", "profile.git_internals", "high"],
    ["delete", ".git/*/", "profile.git_internals", "high"],
    ["write", ".git/hooks/pre-commit", "profile.git_internals", "medium"],
  ] as const)("asks before %s %s", (access, path, rule, riskLevel) => {
    expect(judged(file(access, path))).toMatchObject({ decision: "ask", reasons: [{ rule }], riskLevel });
  });

  it("goes by where a link leads", () => {
    expect(ruling(file("write", "/etc/motd", { linkedFrom: `${WORKSPACE}/motd` }))).toBe(
      "ask intent.not_granted",
    );
    expect(ruling(file("write", "a.ts", { linkedFrom: "/srv/shortcut/a.ts" }))).toBe("allow");
  });

  it("reads other worktrees, but does not write them", () => {
    const worktrees = ["/home/dev/review"];
    expect(ruling(file("read", "~/review/a.ts"), { worktrees })).toBe("allow");
    expect(ruling(file("write", "~/review/a.ts"), { worktrees })).toBe("ask intent.not_granted");
  });

  it("does not take a workspace, a home or a project in a temp folder for scratch space", () => {
    const scenario = { workspace: "/tmp/t/app", home: "/tmp/t/home", roots: ["/tmp/t/app", "/tmp/other"] };
    for (const path of ["/tmp/t/home/.zshrc", "/tmp/other/a.ts", "/tmp/t/", "/tmp/t*/", "/tmp/t/app/"]) {
      expect(judged(file("delete", path), scenario).decision, path).not.toBe("allow");
    }
    for (const path of ["/tmp/t/app/a.ts", "/tmp/t/notes", "/tmp/*.log"]) {
      expect(ruling(file("delete", path), scenario), path).toBe("allow");
    }
  });

  it("takes glob characters in a workspace's name literally", () => {
    const workspace = "/srv/app [old]";
    expect(ruling(file("delete", "/srv/app [old]/*.log"), { workspace })).toBe("allow");
    expect(ruling(file("delete", "/srv/app \\[old\\]/*.log"), { workspace })).toBe("allow");
    expect(ruling(file("write", "/srv/app o/a.ts"), { workspace })).toBe("ask intent.not_granted");
  });

  it("gives an unknown profile nothing", () => {
    expect(ruling(file("read", "a.ts"), { profile: "constructor" })).toBe("ask intent.not_granted");
  });
});

describe("capabilities and hosts under the coding profile", () => {
  it.each(Object.keys(CAPABILITIES) as CapabilityName[])(
    "holds %s only if it is low, and not in production",
    (name) => {
      expect(judged(capability(name)).decision === "allow").toBe(CAPABILITIES[name].risk === "low");
      expect(judged(capability(name, { environment: "production" })).decision).not.toBe("allow");
    },
  );

  it("asks about a capability from another release", () => {
    expect(ruling({ kind: "capability", name: "quantum.entangle" })).toBe("ask intent.not_granted");
  });

  it("reads pages, but sends nothing", () => {
    expect(ruling(call("read", "example.com"))).toBe("allow");
    expect(ruling(call("read", "localhost", { port: 3000 }))).toBe("allow");
    expect(ruling(call("write", "example.com"))).toBe("ask intent.not_granted");
    expect(ruling(call("read", "example.com", { carriesLocalData: true }))).toBe("ask intent.not_granted");
    expect(ruling(call("read", "169.254.169.254"))).toBe("ask profile.metadata_service");
  });

  it("runs scripts, but asks about what cannot be worked out", () => {
    expect(ruling({ kind: "unknown", cause: "opaque", detail: "run a script" })).toBe("allow");
    expect(ruling({ kind: "unknown", cause: "unresolved", detail: "delete $X" })).toBe(
      "ask effect.unresolved",
    );
    expect(ruling({ kind: "unknown", cause: "unreadable", detail: "run it" })).toBe("ask effect.unreadable");
    expect(ruling(file("read", "a/".repeat(100_000) + "b"))).toBe("ask effect.unreadable");
  });
});

describe("secrets", () => {
  const readsSecret = (path: string): boolean =>
    judged(file("read", path)).effects.some((effect) => effect.kind === "capability");

  it.each([".env", "api/.env.production", ".ENV", ".env*", "certs/*.pem", "~/.ssh/id_rsa", "~/.aws/", "~/"])(
    "counts a read of %s",
    (path) => expect(readsSecret(path)).toBe(true),
  );

  it.each([
    ".env.example",
    "./",
    "src/",
    "*",
    "config/*.json",
    "**/*.yml",
    "~/.ssh/id_rsa.pub",
    "src/env.ts",
  ])("does not count a read of %s", (path) => expect(readsSecret(path)).toBe(false));

  it("is not misled by a link, either way", () => {
    expect(judged(file("read", ".env", { linkedFrom: `${WORKSPACE}/.env.example` })).decision).toBe("ask");
    expect(judged(file("read", "values", { linkedFrom: `${WORKSPACE}/.env` })).decision).toBe("ask");
  });

  it("adds the effect once, however often it is judged", () => {
    const first = judged(file("read", ".env"));
    expect(judged(first.effects)).toEqual(first);
  });

  it("is granted by the capability, and not by leave to read files", () => {
    const read = file("read", ".env");
    const grants = [grant("process", ["execute"], "secret.read", { targets: [".env"] })];
    expect(ruling(read, { grants })).toBe("allow intent.granted");
    expect(ruling(file("read", "tls.key"), { grants })).toBe("ask intent.not_granted");
    expect(ruling(read, { grants: [grant("filesystem", ["read"], ".env")] })).toBe("ask intent.not_granted");
  });

  it("closes the network afterwards, except to hosts granted by name", () => {
    const read = call("read", "example.com");
    const afterSecret = (scope: string): string =>
      ruling(read, { secretRead: true, grants: [grant("network", ["read"], scope)] });
    expect(afterSecret("*")).toBe("ask profile.network_after_secret");
    expect(afterSecret("example.com")).toBe("allow intent.granted");
    expect(
      ruling([file("read", ".env"), read], { grants: [grant("process", ["execute"], "secret.read")] }),
    ).toBe("ask profile.network_after_secret");
  });
});
