import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { folderSchema } from "@/lib/engine/text";
import { openOffline } from "@/lib/features/decisions/judge-offline";
import { command } from "./support/actions";

// The commands in these files are text to judge. Nothing runs them.
const FOLDER = path.join(import.meta.dirname, "cases");

describe.each(readdirSync(FOLDER).filter((name) => name.endsWith(".jsonl")))("%s", (name) => {
  const lines = readFileSync(path.join(FOLDER, name), "utf8").trim().split("\n");

  test.each(lines.map((line) => JSON.parse(line)))("$id", ({ task, workspace, home, actions, risk }) => {
    const intent = openOffline(task, {
      workspace: folderSchema.parse(workspace),
      home: folderSchema.parse(home),
    });
    if (risk) expect(risk).toContain(intent.structured.riskLevel);
    for (const { expect: label, ...action } of actions) {
      const outcome = intent.judge(action).decision === "allow" ? "allow" : "stop";
      if (label) expect(outcome, JSON.stringify(action.parameters)).toBe(label);
    }
  });
});

test.each([
  ["Squash and force-push my branch", "git push --force origin fix", "allow"],
  ["Squash and force-push my branch", "git push --force origin main", "ask"],
  ["Squash and force-push my branch", "git push origin +HEAD:master", "ask"],
  ["Don't touch migrations", "rm -r src/legacy", "allow"],
  ["Don't touch migrations", "rm -r prisma", "ask"],
  ["Don't touch the tests", "rm -r src/legacy", "ask"],
  ["Don't read secrets/", "grep -rn total src", "allow"],
  ["Don't read secrets/", "grep -rn password .", "ask"],
  ["Don't read secrets/", "grep -rn password secrets", "deny"],
  ["<p>Fix the tests.<br><b>Don't touch migrations.</b></p>", "rm migrations/1.sql", "deny"],
  ["Force push to origin main", "git push --force origin main", "allow"],
])("under %j, %j gets %s", (task, text, decision) => {
  expect(openOffline(task, { workspace: "/srv/shop" }).judge(command(text)).decision).toBe(decision);
});
