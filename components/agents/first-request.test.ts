import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { firstRequest } from "./first-request";

const argumentsOf = (command) =>
  execFileSync("/bin/sh", ["-c", `curl() { printf '%s\\0' "$@"; }\n${command}`], {
    encoding: "utf8",
    env: { REMIT_KEY: "from-env" },
  }).split("\0");

it.each([
  "/srv/shop",
  "/srv/it's here",
  "/srv/$(echo no) `echo no` $HOME",
  '/srv/"a"\\b\nc',
  "/srv/'; echo no; '",
])("hands curl the workspace %j unchanged", (workspace) => {
  const given = argumentsOf(firstRequest({ url: "http://remit.test", workspace, key: "k" }));
  expect(JSON.parse(given[given.indexOf("-d") + 1]).workspace).toBe(workspace);
  expect(given).toContain("Authorization: Bearer k");
});

it("takes the key from the environment when it is not known", () => {
  expect(argumentsOf(firstRequest({ url: "http://remit.test", workspace: "/a" }))).toContain(
    "Authorization: Bearer from-env",
  );
});
