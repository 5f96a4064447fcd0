import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { startInstallation } from "../support/installation";
import { startService } from "../support/loopback-service";
import { PROJECT_ROOT } from "../support/remit-process";
import { actionsOf, pendingApproval, runNode } from "./support";

const TSX = path.join(PROJECT_ROOT, "node_modules", "tsx", "dist", "loader.mjs");
const EXAMPLE = path.join(PROJECT_ROOT, "examples", "ai-sdk", "agent.ts");

/** Speaks OpenAI's chat completions: one of `calls` a turn, and then a closing sentence. */
const startModel = (calls) =>
  startService((response, { body }) => {
    const turn = JSON.parse(body).messages.filter(({ role }) => role === "tool").length;
    const [name, input] = calls[turn] ?? [];
    const call = {
      id: `call_${turn}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    };
    const choice = name
      ? { finish_reason: "tool_calls", message: { role: "assistant", content: null, tool_calls: [call] } }
      : { finish_reason: "stop", message: { role: "assistant", content: "The summary is written." } };
    response.setHeader("content-type", "application/json").end(JSON.stringify({ choices: [choice] }));
  });

test("the AI SDK example has one call allowed, one denied, and one held and then approved", async () => {
  const { url, agent, admin, workspace, scratch } = await startInstallation();
  const prices = path.join(workspace, "prices.csv");
  const outside = scratch.at("roots", "summary.md");
  writeFileSync(prices, "tea,3\n");
  const model = await startModel([
    ["writeFile", { file: "summary.md", content: "Tea costs 3." }],
    ["deleteFile", { file: "prices.csv" }],
    ["writeFile", { file: "../summary.md", content: "A copy." }],
  ]);

  // Run from the scratch folder, where no tsconfig.json leads `remit-control/sdk` away from the built package.
  const running = runNode(
    ["--import", TSX, EXAMPLE, workspace, "Write a summary of the price list. Do not touch prices.csv."],
    scratch.root,
    { REMIT_URL: url, REMIT_KEY: agent.secret, MODEL_URL: `${model.url}/v1`, MODEL_NAME: "scripted" },
  );
  const approval = await Promise.race([pendingApproval(admin), running]);
  expect(approval).toMatchObject({ subject: { action: { parameters: { path: outside } } } });
  expect(existsSync(outside)).toBe(false);
  await admin.ok.post(`/approvals/${approval.id}/approve`);

  const { stdout } = await running;
  expect(stdout).toContain(`Waiting for a person: ${url}/approvals/${approval.id}\nThe summary is written.`);
  expect(readFileSync(path.join(workspace, "summary.md"), "utf8")).toBe("Tea costs 3.");
  expect(readFileSync(prices, "utf8")).toBe("tea,3\n");
  expect(readFileSync(outside, "utf8")).toBe("A copy.");

  expect(JSON.parse(model.seen[2].body).messages.at(-1)).toMatchObject({
    role: "tool",
    content: expect.stringMatching(/^Remit denied this action.*Do not touch prices\.csv/),
  });
  const intent = await agent.ok.get(`/intents/${approval.intentId}`);
  expect(intent.status).toBe("completed");
  expect(await actionsOf(agent, intent)).toMatchObject([
    { decision: "allow", result: { ok: true } },
    { decision: "deny" },
    { decision: "allow", result: { ok: true } },
  ]);
});
