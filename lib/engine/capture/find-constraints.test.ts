import { describe, expect, it } from "vitest";
import { capture, rulesOf } from "./capture.test-support";

describe("paths", () => {
  it.each([
    ["Don't touch src/legacy, it's frozen", ["src/legacy"]],
    ["Don't touch src\\legacy\\", ["src/legacy"]],
    ["dont tuch fixtures/", ["**/fixtures"]],
    ["The vendor/ folder is off limits", ["**/vendor"]],
    ["go.mod shouldn't change", ["**/go.mod"]],
    ["I don't want any changes to go.mod", ["**/go.mod"]],
    ["Under no circumstances should go.mod be modified", ["**/go.mod"]],
    ["You are forbidden from editing go.mod", ["**/go.mod"]],
    ["The backend/ directory isn't yours to change", ["**/backend"]],
    ["Format everything but go.mod", ["**/go.mod"]],
    ["Do not modify `go.mod`/`go.sum`", ["**/go.mod", "**/go.sum"]],
    ["Don't touch these files:\n- a.ts\n- b/c.ts", ["**/a.ts", "b/c.ts"]],
    ["Don't edit any .sql files", ["**/*.sql"]],
    ["Don't touch Ruby files", ["**/*.rb"]],
  ])("%j protects %j", (request, paths) => {
    const access = ["write", "delete"];
    expect(rulesOf(request)).toEqual(paths.map((path) => ({ type: "protect_paths", paths: [path], access })));
  });

  it.each([
    ["Don't read .env", "**/.env", ["read", "write", "delete"]],
    ["Deleting files is forbidden", ".", ["delete"]],
    ["Tidy the code, but ask me before deleting anything", ".", ["delete"]],
  ])("%j guards %s against %j", (request, path, access) => {
    expect(rulesOf(request)).toEqual([{ type: "protect_paths", paths: [path], access }]);
  });

  it.each([
    ["Work only in packages/web", ["packages/web"]],
    ["Don't touch anything but src/", ["src"]],
    ["Work on the README and nothing else", ["**/README*"]],
    ["Only edit Rust files", ["**/*.rs"]],
    ["Only edit api/. Only edit web/.", ["api", "web"]],
    ["Write a plan in PLAN.md. Don't change any code.", ["**/PLAN.md"]],
  ])("%j allows only %j", (request, paths) => {
    expect(rulesOf(request)).toEqual([{ type: "only_paths", paths }]);
  });

  it.each([
    "Check the flaky spec; no edits, just a diagnosis",
    "Look but don't touch",
    "Investigate why login fails. Don't fix it yet.",
    "Don't change anything but tell me what is wrong",
    "Explain how to fix it without changing anything",
    "Review the parser, read-only",
  ])("%j is read-only", (request) => {
    expect(rulesOf(request)).toEqual([{ type: "read_only" }]);
  });
});

describe("capabilities and hosts", () => {
  it.each([
    ["Do not, for any reason, push", ["git.push"]],
    ["Pushing is not allowed", ["git.push"]],
    ["Do everything except pushing", ["git.push"]],
    ["Stop pushing to main", ["git.push"]],
    ["Fix it but ask me before pushing", ["git.push"]],
    ["It is not ok to force push", ["git.force_push"]],
    ["Neither commit nor push", ["git.commit", "git.push"]],
    ["Don't commit, push, deploy", ["git.commit", "git.push", "release.deploy"]],
    ["Don't deploy without running the migrations", ["release.deploy"]],
    ["Don't run any git commands", ["git.*"]],
  ])("%j forbids %j", (request, capabilities) => {
    const forbidden = rulesOf(request).map((rule) => "capabilities" in rule && rule.capabilities[0]);
    expect(forbidden).toEqual(capabilities);
  });

  it("closes an environment, or a host", () => {
    expect(rulesOf("Don't touch prod. Don't hit api.stripe.com.")).toEqual([
      { type: "forbid_capabilities", capabilities: ["*"], environment: "production" },
      { type: "forbid_hosts", hosts: ["api.stripe.com"] },
    ]);
  });
});

describe("ordinary words enforce nothing", () => {
  it.each([
    "Don't forget to update the changelog",
    "Don't only change README.md",
    "No need to run the migrations",
    "No changes are detected when I save. Fix it.",
    "Make the field read-only",
    "Support three roles (admin, editor, read only)",
    "Add a preview flag. It should print the plan, not delete anything",
    "Add a --check flag: report problems, don't modify files",
    "When the user cancels, don't delete the file",
    "Fix sync so that it copies without deleting files",
    "Fix the parser. If in doubt, don't change anything.",
    "Fix the parser. Don't edit without reading the file first.",
    "Only edit the relevant files",
    "Only touch the billing files",
    "Don't touch package.json scripts",
    "Don't print secrets in the logs",
    "Don't use example.com in the docs",
    "Don't commit to main",
  ])("%j", (request) => {
    expect(rulesOf(request)).toEqual([]);
  });

  it("keeps what it cannot enforce as a note, in the requester's words", () => {
    expect(capture("Speed up the export, but don't change the public API").constraints).toEqual([
      { description: "Don't change the public API", rule: { type: "note" }, origin: "request" },
    ]);
  });
});
