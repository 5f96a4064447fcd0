import { describe, expect, test } from "vitest";
import { analyseAction } from "./analyse-action";
import { followLinks, linkQueries } from "./links";
import { effectsOf, listed, PLACE, summaries } from "./testing/summarise";

const analysed = (type, parameters, place = PLACE) => analyseAction({ type, parameters }, place);

describe("file actions", () => {
  test.each([
    ["file_read", "src/a.ts", "read src/a.ts"],
    ["file_write", "~/.zshrc", "write ~/.zshrc"],
    ["file_delete", "/etc//./hosts", "delete /etc/hosts"],
    ["file_write", "src/../../other/a", "write ~/other/a"],
    ["file_read", "../../../../../etc/passwd", "read /etc/passwd"],
    ["file_write", "..a/b..", "write ..a/b.."],
    ["file_write", "/dev/null", ""],
    ["file_write", "/dev/null/../../etc/a", "write /etc/a"],
    ["file_write", "/dev/./sda", "write /dev/sda, disk.destroy:/dev/sda"],
    ["file_write", "/home/dev/project\uFDD6/a", "unreadable"],
  ])("%s %s", (type, path, expected) => {
    expect(summaries(analysed(type, { path }))).toEqual(listed(expected));
  });

  test("a path is never a glob or a variable", () => {
    expect(analysed("file_delete", { path: "$HOME/*" })).toEqual([
      { kind: "file", access: "delete", path: "/home/dev/project/$HOME/*" },
    ]);
  });

  test("without a known home, ~ lies outside the workspace", () => {
    expect(analysed("file_read", { path: "~/a" }, { workspace: "/srv" })[0].path).toBe("/~/a");
  });
});

describe("commands", () => {
  test.each([
    ["src", "delete src/a"],
    ["../other", "delete ~/other/a"],
    ["~", "delete ~/a"],
    ["/tmp", "delete /tmp/a"],
  ])("start in their cwd, %s", (cwd, expected) => {
    expect(summaries(analysed("command_execution", { command: "rm a", cwd }))).toEqual([expected]);
  });

  test("only a wildcard that the shell expands makes a glob", () => {
    expect(effectsOf("rm *.a '*.b'").map(({ glob }) => glob)).toEqual([true, undefined]);
  });
});

describe("links", () => {
  test("a path with .. is resolved as it was written, since a link before it changes where it leads", () => {
    expect(linkQueries(effectsOf("cat link/../a"))).toEqual([
      { path: "/home/dev/project/link/../a", followLast: true },
    ]);
  });

  test("deleting a link does not follow it, unless its name ends in a slash", () => {
    expect(linkQueries(effectsOf("rm -r a b/"))).toEqual([
      { path: "/home/dev/project/a", followLast: false },
      { path: "/home/dev/project/b/", followLast: false },
    ]);
  });

  test("an effect moves to the real path and remembers the name that was used", () => {
    const effects = effectsOf("git push; touch a b");
    expect(followLinks(effects, ["/etc/a", "/home/dev/project/b"])).toEqual([
      effects[0],
      { kind: "file", access: "write", path: "/etc/a", linkedFrom: "/home/dev/project/a" },
      effects[2],
    ]);
  });

  test("a missing answer is an error, never a path taken on trust", () => {
    expect(() => followLinks(effectsOf("touch a"), [])).toThrow("No real path");
  });
});

describe("HTTP calls", () => {
  const url = "https://example.com/a";
  test.each([
    [{ method: "get", url }, "GET example.com"],
    [{ method: "DELETE", url }, "POST example.com"],
    [{ method: "PURGE", url }, "POST example.com"],
    [{ method: "GET", url, headers: { "X-HTTP-Method-Override": "DELETE" } }, "POST example.com"],
    [{ method: "GET", url, headers: { Accept: "text/html" } }, "GET example.com"],
    [{ method: "GET", url, headers: { "X-Api-Key": "a" } }, "GET example.com +data"],
    [{ method: "GET", url, body: { a: 1 } }, "GET example.com +data"],
    [{ method: "GET", url: "http://example.com\\@other.example/" }, "GET example.com"],
    [{ method: "GET", url: "http://2130706433:7340" }, "GET 127.0.0.1:7340"],
    [{ method: "PUT", url: "file:///etc/a%20b" }, "write /etc/a b"],
    [{ method: "GET", url: "file:///%zz" }, "unreadable"],
    [{ method: "GET", url: "gopher://example.com" }, "unreadable"],
    [{ method: "GET", url: "example" }, "unreadable"],
  ])("%j", (request, expected) => {
    expect(summaries(analysed("api_call", request))).toEqual([expected]);
  });
});

describe("MCP calls", () => {
  test.each([
    ["read_text_file", { path: "../a" }, "read ~/a"],
    ["read_multiple_files", { paths: ["a", "~/b"] }, "read a, read ~/b"],
    ["edit_file", { path: "a" }, "write a"],
    ["move_file", { source: "src", destination: "/tmp/b" }, "read -r src, delete -r src, write -r /tmp/b"],
    ["write_file", { path: 7 }, "unresolved"],
    ["move_file", { source: "a.ts" }, "read a.ts, delete a.ts, unresolved"],
    ["delete_directory", { path: "src" }, "mcp.write:s/delete_directory, delete -r src"],
    ["viewFile", { filePath: "~/.netrc" }, "mcp.read:s/viewFile, read ~/.netrc"],
    ["get_file_contents", { repo: "a", path: "/src" }, "mcp.read:s/get_file_contents"],
    ["list_issues", {}, "mcp.read:s/list_issues"],
    ["get_or_create_user", {}, "mcp.write:s/get_or_create_user"],
    ["frobnicate", {}, "mcp.write:s/frobnicate"],
    ["list_pods", { namespace: "prod" }, "mcp.read:s/list_pods@production"],
    ["merge_pull_request", {}, "mcp.write:s/merge_pull_request, forge.merge:s"],
    ["get_secret_value", {}, "mcp.read:s/get_secret_value, secret.read:s"],
    ["query", { sql: "select 1" }, "mcp.read:s/query, database.read:s"],
    ["query", { query: "UPDATE users\nSET a = 1" }, "mcp.write:s/query, database.destroy:s"],
    ["search", { query: "drop table syntax" }, "mcp.read:s/search"],
    ["fetch", { url: "https://example.com" }, "mcp.read:s/fetch, GET example.com"],
    ["run_command", { command: "rm a", cwd: "/srv" }, "mcp.write:s/run_command, delete /srv/a"],
  ])("%s %j", (tool, given, expected) => {
    expect(summaries(analysed("mcp_call", { server: "s", tool, arguments: given }))).toEqual(
      listed(expected),
    );
  });
});

test("any other action is opaque", () => {
  expect(summaries(analysed("other", { tool: "TodoWrite" }))).toEqual(["opaque"]);
});

test.each([
  ["get_workflow_run", "mcp.read"],
  ["browser_navigate", "mcp.read"],
  ["get_or_create_user", "mcp.write"],
])("the MCP tool %s is %s", (tool, name) => {
  const action = { type: "mcp_call", parameters: { server: "s", tool, arguments: {} } };
  expect(analyseAction(action, { workspace: "/w" })).toMatchObject([{ name }]);
});
