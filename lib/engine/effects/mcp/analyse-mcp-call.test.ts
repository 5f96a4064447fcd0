import { describe, expect, test } from "vitest";
import { analyseAction } from "../analyse-action";
import { listed, PLACE, summaries } from "../testing/summarise";

/** Without the use of the tool itself, which every call has. */
function effectsOf(server, tool, given, hints?) {
  const action = { type: "mcp_call", parameters: { server, tool, arguments: given }, hints };
  return summaries(analyseAction(action, PLACE)).filter((effect) => !effect.startsWith("mcp."));
}

const table = (server, rows) =>
  test.each(rows)("%s %j", (tool, given, expected) => {
    expect(effectsOf(server, tool, given)).toEqual(listed(expected));
  });

describe("a filesystem server", () => {
  table("whatever", [
    ["read_multiple_files", { paths: ["a.ts", "~/.netrc"] }, "read a.ts, read ~/.netrc"],
    ["edit_file", { path: "/etc/hosts", edits: [] }, "write /etc/hosts"],
    ["move_file", { source: "a.ts", destination: "b.ts" }, "read a.ts, delete a.ts, write b.ts"],
    ["move_file", { source: "src", destination: "old" }, "read -r src, delete -r src, write -r old"],
    ["write_file", { path: 7 }, "unresolved"],
  ]);

  test("may start a relative path from any folder that it was given", () => {
    expect(effectsOf("files", "write_file", { path: "a.ts" }, { folders: ["/srv"] })).toEqual(
      listed("write a.ts, write /srv/a.ts"),
    );
  });
});

describe("a git server", () => {
  const asCommand = (command) =>
    summaries(analyseAction({ type: "command_execution", parameters: { command } }, PLACE));

  test.each([
    ["git_status", {}, "git status"],
    ["git_commit", { message: "It's done'; rm -r src" }, "git commit -m done"],
    ["git_add", { files: ["a.ts", "b.ts"] }, "git add a.ts b.ts"],
    ["git_create_branch", { branch_name: "fix" }, "git branch fix"],
    ["git_diff", { target: "--output=/etc/hosts" }, "git diff --output=/etc/hosts"],
  ])("%s %j is the command that it stands for", (tool, given, command) => {
    expect(effectsOf("git", tool, { repo_path: ".", ...given })).toEqual(asCommand(command));
  });

  test("with an argument that it does not know is not mapped", () => {
    const parameters = { server: "git", tool: "git_reset", arguments: { repo_path: ".", mode: "hard" } };
    expect(analyseAction({ type: "mcp_call", parameters }, PLACE)).toEqual([
      { kind: "capability", name: "mcp.write", target: "git/git_reset" },
    ]);
  });
});

describe("a forge", () => {
  const repo = { owner: "shop", repo: "web" };
  table("github", [
    ["list_issues", repo, "forge.read"],
    ["create_pull_request", repo, "forge.write:shop/web"],
    ["merge_pull_request", { ...repo, pullNumber: 7 }, "forge.merge:shop/web"],
    ["push_files", { ...repo, branch: "main" }, "git.push:main"],
  ]);
  table("tracker", [["create_issue", { project_id: "WEB" }, ""]]);
});

describe("a database server", () =>
  table("db", [
    ["execute_sql", { sql: "SELECT 1" }, "database.read:db"],
    ["read_query", { query: "select 1; drop table users" }, "database.destroy:db"],
    ["write_query", { query: "DELETE FROM users WHERE id = 1" }, "database.write:db"],
    ["delete-many", { database: "shop", filter: {} }, "database.destroy:db"],
    ["delete-many", { database: "prod", filter: { id: 1 } }, "database.write:db@production"],
    ["aggregate", { database: "shop", pipeline: [{ $out: "users" }] }, "database.destroy:db"],
  ]));

describe("a tool with no mapping", () => {
  const useOf = (tool, given = {}) =>
    analyseAction({ type: "mcp_call", parameters: { server: "acme", tool, arguments: given } }, PLACE)[0]
      .name;

  test.each(
    listed(
      "get_run, jira_get_issue, slack_list_channels, pods_list, pods_log, acme_status, take_screenshot, browser_snapshot, resolve-library-id, query, count_rows, web_search",
    ),
  )("reads if it is called %s", (tool) => expect(useOf(tool)).toBe("mcp.read"));

  test.each(
    listed(
      "restore_snapshot, rotate_logs, transition_issue_status, resolve_incident, subscribe_to_list, save_query, save_search, log_payment, acme_log_hours, snapshot_volume, increment_count, get_and_delete",
    ),
  )("changes something if it is called %s", (tool) => expect(useOf(tool)).toBe("mcp.write"));

  test.each([
    ["MATCH (n) DETACH DELETE n", "mcp.write"],
    ["MATCH (n:User) SET n.admin = true", "mcp.write"],
    ["# tidy up\nmutation { deleteUser(id: 1) }", "mcp.write"],
    ["db.users.deleteMany({})", "mcp.write"],
    ["MATCH (n) RETURN n.created", "mcp.read"],
    ["{ user(id: 1) { mutations } }", "mcp.read"],
  ])("that is given the query %j is %s", (query, use) => expect(useOf("query", { query })).toBe(use));
});
