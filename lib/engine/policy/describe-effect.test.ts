import { expect, it } from "vitest";
import { describeEffect } from "./describe-effect";
import { call, capability, file, WORKSPACE } from "./scenario.test-support";

it.each([
  ["delete src/old and everything in it", file("delete", "src/old/")],
  ["delete the workspace and everything in it", file("delete", "./")],
  ["read everything that matches *.md", file("read", "*.md")],
  ["write /home/dev/project-old/a", file("write", "~/project-old/a")],
  ["write ~/.zshrc", file("write", "/~/.zshrc")],
  [
    "write /etc/motd (through the link motd)",
    file("write", "/etc/motd", { linkedFrom: `${WORKSPACE}/motd` }),
  ],
  ["write a\uFFFDb\uFFFDc", file("write", "a\nb\u202Ec")],
  ["read from [::1]:3000", call("read", "::1", { port: 3000 })],
  ["send local data to example.com", call("write", "example.com", { carriesLocalData: true })],
  ["push commits", capability("git.push")],
  ["deploy (web) in production", capability("release.deploy", { target: "web", environment: "production" })],
])("says “%s”", (phrase, effect) => {
  expect(describeEffect(effect, WORKSPACE)).toBe(phrase);
});
