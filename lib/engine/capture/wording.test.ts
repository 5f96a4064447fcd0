import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openOffline } from "../../features/decisions/judge-offline";
import { PLACE } from "./capture.test-support";

/**
 * Model-labelled requests, each with its acceptable risks (or `unread`) and, indented below it, the actions that its
 * words allow and stop. The commands are only judged.
 */
const CASES = readFileSync(new URL("wording.cases.txt", import.meta.url), "utf8")
  .trim()
  .split(/\n(?! )/)
  .map((text) => {
    const [heading, ...lines] = text.split("\n  ");
    const [, risks, request] = /^(\S+): (.*)/.exec(heading);
    return [request, risks.split("/"), lines];
  });

function actionOf(kind, subject) {
  if (kind === "$") return { type: "command_execution", parameters: { command: subject } };
  return { type: `file_${kind}`, parameters: { path: subject } };
}

test.each(CASES)("%s", (request, risks, lines) => {
  const { structured, judge } = openOffline(request, PLACE);
  expect(risks).toContain(structured.reading?.unread ? "unread" : structured.riskLevel);
  const judged = lines.map((line) => {
    const [, kind, subject] = /^\w+ (\S+) (.*)/.exec(line);
    return `${judge(actionOf(kind, subject)).decision === "allow" ? "allow" : "stop"} ${kind} ${subject}`;
  });
  expect(judged).toEqual(lines);
});
