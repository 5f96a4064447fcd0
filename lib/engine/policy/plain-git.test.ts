import { expect, test } from "vitest";
import { analyseAction } from "../effects/analyse-action";
import { isPlainGit } from "./plain-git";

test.each([
  ["git checkout other && git log | head", true],
  ["git add -A && npm install", false],
  ["git stash && ./build.sh", false],
  ["echo 1 > a.txt", false],
])("%s: %s", (command, expected) => {
  const effects = analyseAction(
    { type: "command_execution", parameters: { command } },
    { workspace: "/srv/shop" },
  );
  expect(isPlainGit(effects)).toBe(expected);
});
