import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { ESCALATION_SECONDS } from "@/lib/engine/access/routing";
import { EMERGENCY_GRANT_SECONDS } from "@/lib/engine/access/standing";
import { ANOMALY_LIMITS } from "@/lib/engine/anomalies/limits";
import { SHELL_LIMITS } from "@/lib/engine/effects/shell/limits";
import { GATEWAY_LIMITS } from "@/lib/engine/gateway/limits";
import { CHECK_LIMITS } from "@/lib/engine/intent/check-limits";
import { LIMITS } from "@/lib/engine/limits";
import { FAILURES_KEPT } from "@/lib/engine/loops/trail";
import { PLAN_LIMITS } from "@/lib/engine/plans/limits";
import { REPLAY_LIMITS } from "@/lib/engine/replay/limits";
import { RUNBOOK_LIMITS } from "@/lib/engine/runbooks/limits";
import { SANDBOX_PLAN_LIMITS } from "@/lib/engine/sandbox/terms";
import { BRIEFING_CHARS } from "@/lib/engine/world-model/briefing";
import { checkWorldModel } from "@/lib/engine/world-model/check-world-model";
import { DEFAULT_WORLD_MODEL_YAML } from "@/lib/engine/world-model/default-world-model";
import { MODEL_LIMITS } from "@/lib/engine/world-model/limits";
import { worldModelJsonSchema } from "@/lib/engine/world-model/schema/document";
import { parseWorldModel } from "@/lib/engine/world-model/world-model";
import { AGENT_APPROVAL_DAYS } from "@/lib/features/approvals/approval-store";
import { CHECKPOINT_LIMITS } from "@/lib/features/checkpoints/limits";
import { TERMINAL_SIGN_IN_MINUTES } from "@/lib/features/connections/terminal-sign-in";
import { SILENCE_MINUTES } from "@/lib/features/conversations/conversation";
import { SCHEDULED_PROMPT_DAYS } from "@/lib/features/conversations/scheduled-prompts";
import { VALIDATOR_SECONDS } from "@/lib/features/decisions/custom-validators";
import { RESULT_WAIT_SECONDS } from "@/lib/features/decisions/propose-action";
import { KEPT_CHARS } from "@/lib/features/decisions/recorded-action";
import { SHADOW_LIMITS } from "@/lib/features/decisions/shadow-report";
import { HOLD_LIMITS } from "@/lib/features/decisions/waiters";
import { ENDPOINT_LIMITS } from "@/lib/features/endpoints/limits";
import { MONITOR_LIMITS } from "@/lib/features/execution/limits";
import { MAX_PERFORMED_COMMAND_BYTES } from "@/lib/features/execution/operation";
import { EXACT_OUTPUT_HOURS } from "@/lib/features/execution/record-result";
import { ATTEMPT_LIMITS } from "@/lib/features/identity/attempts";
import { LIFETIMES } from "@/lib/features/identity/credentials";
import { MAX_MODEL_INPUT_CHARS } from "@/lib/features/intents/consult-models";
import { TRAIL_MINUTES } from "@/lib/features/loops/trails";
import { MCP_LIMITS } from "@/lib/features/mcp/limits";
import { NOTIFICATION_LIMITS } from "@/lib/features/notifications/limits";
import { HANDOFF_RUN_LIMITS } from "@/lib/features/roles/run-limits";
import { COPY_LIMITS } from "@/lib/features/sandbox/limits";
import { IDEMPOTENCY_DAYS } from "@/lib/features/use-case/idempotency";
import { VARIABLE_LIMITS } from "@/lib/features/variables/variables";
import { WORKSPACE_LIMITS } from "@/lib/features/workspaces/workspaces";
import { GOVERNANCE_LIMITS } from "@/lib/features/world-model/limits";
import { SYNC_LIMITS } from "@/lib/features/world-model/sync/limits";
import { COMMAND_CALL_SECONDS } from "@/lib/interfaces/cli/api-caller";
import { MAX_FAILED_POLLS } from "@/lib/interfaces/cli/connect/browser-sign-in";
import { MAX_SETTINGS_BYTES } from "@/lib/interfaces/cli/connect/file-changes";
import { MAX_CLAUDE_MCP_BYTES } from "@/lib/interfaces/cli/connect/mcp/find-servers";
import { HOOK_SECONDS } from "@/lib/interfaces/cli/connect/settings/merge-hooks";
import { ASK_CODEX_SECONDS } from "@/lib/interfaces/cli/doctor/ask-codex";
import { DOCTOR_SERVER_SECONDS } from "@/lib/interfaces/cli/doctor/check-server";
import { DOCTOR_HOOK_SECONDS } from "@/lib/interfaces/cli/doctor/prove-denial";
import { PLAN_COMMAND_LIMITS } from "@/lib/interfaces/cli/plans/limits";
import { MAX_LINE_CHARS } from "@/lib/interfaces/cli/read-lines";
import { RUN_LIMITS } from "@/lib/interfaces/cli/run/limits";
import { SERVICE_START_SECONDS } from "@/lib/interfaces/cli/service/service";
import { WORK_LIMITS } from "@/lib/interfaces/cli/work/limits";
import { MODEL_COMMAND_LIMITS } from "@/lib/interfaces/cli/world-model/limits";
import { MODULE_LOAD_SECONDS } from "@/lib/interfaces/extensions/load-extensions";
import { HOOK_LIMITS } from "@/lib/interfaces/hooks/program/hook-limits";
import { HTTP_LIMITS } from "@/lib/interfaces/http/listen";
import { SDK_LIMITS } from "@/lib/interfaces/sdk/limits";
import { STORE_LIMITS } from "@/lib/platform/checkpoints/limits";
import { JOBS_AT_ONCE } from "@/lib/platform/jobs/job-runner";
import { MAX_ANSWER_BYTES } from "@/lib/platform/models/ask-model";
import { MAX_MODELS } from "@/lib/platform/models/model-settings";
import { POSTGRES_LIMITS } from "@/lib/platform/postgres/limits";
import { SANDBOX_LIMITS } from "@/lib/platform/sandbox/sandbox";
import { MAX_RECEIVER_ANSWER_BYTES } from "@/lib/platform/sending/post-json";
import { MAX_WAITING_COMMITS } from "@/lib/platform/writer/writer";
import { startInstallation } from "./support/installation";
import { PROJECT_ROOT } from "./support/remit-process";

const read = (page) => readFileSync(path.join(PROJECT_ROOT, page), "utf8");

test("the page of limits lists each one at its real value", () => {
  const rows = read("docs/limits.md").matchAll(/^\|[^|]+\| ([\d,]+).*\| `(\w+)` +\|$/gm);
  const listed = Object.fromEntries([...rows].map(([, value, name]) => [name, +value.replaceAll(",", "")]));
  expect(listed).toEqual({
    ...LIMITS,
    ...SHELL_LIMITS,
    ...HTTP_LIMITS,
    ...ATTEMPT_LIMITS,
    ...HOOK_LIMITS,
    ...HOLD_LIMITS,
    ...SHADOW_LIMITS,
    SILENCE_MINUTES,
    SCHEDULED_PROMPT_DAYS,
    TERMINAL_SIGN_IN_MINUTES,
    AGENT_APPROVAL_DAYS,
    MAX_SETTINGS_BYTES,
    MAX_CLAUDE_MCP_BYTES,
    MAX_FAILED_POLLS,
    ...HOOK_SECONDS,
    ASK_CODEX_SECONDS,
    DOCTOR_SERVER_SECONDS,
    DOCTOR_HOOK_SECONDS,
    SERVICE_START_SECONDS,
    COMMAND_CALL_SECONDS,
    ...SDK_LIMITS,
    ...KEPT_CHARS,
    ...ESCALATION_SECONDS,
    ...NOTIFICATION_LIMITS,
    MAX_RECEIVER_ANSWER_BYTES,
    ...LIFETIMES,
    ...parseWorldModel(DEFAULT_WORLD_MODEL_YAML).limits,
    ...parseWorldModel(DEFAULT_WORLD_MODEL_YAML).checkpoints,
    ...CHECKPOINT_LIMITS,
    ...STORE_LIMITS,
    ...POSTGRES_LIMITS,
    ...SANDBOX_LIMITS,
    ...SANDBOX_PLAN_LIMITS,
    ...MONITOR_LIMITS,
    ...RUN_LIMITS,
    ...WORK_LIMITS,
    ...HANDOFF_RUN_LIMITS,
    ...PLAN_COMMAND_LIMITS,
    ...COPY_LIMITS,
    ...CHECK_LIMITS,
    ...WORKSPACE_LIMITS,
    ...VARIABLE_LIMITS,
    ...PLAN_LIMITS,
    ...REPLAY_LIMITS,
    ...RUNBOOK_LIMITS,
    ...MODEL_LIMITS,
    ...GOVERNANCE_LIMITS,
    ...SYNC_LIMITS,
    ...MODEL_COMMAND_LIMITS,
    ...ANOMALY_LIMITS,
    MODULE_LOAD_SECONDS,
    ...MCP_LIMITS,
    ...ENDPOINT_LIMITS,
    ...GATEWAY_LIMITS,
    TRAIL_MINUTES,
    FAILURES_KEPT,
    BRIEFING_CHARS,
    EMERGENCY_GRANT_SECONDS,
    EXACT_OUTPUT_HOURS,
    IDEMPOTENCY_DAYS,
    MAX_ANSWER_BYTES,
    MAX_LINE_CHARS,
    MAX_MODEL_INPUT_CHARS,
    MAX_MODELS,
    JOBS_AT_ONCE,
    MAX_PERFORMED_COMMAND_BYTES,
    MAX_WAITING_COMMITS,
    RESULT_WAIT_SECONDS,
    VALIDATOR_SECONDS,
  });
});

test("every link and picture in the docs exists", () => {
  const pages = readdirSync(path.join(PROJECT_ROOT, "docs")).filter((name) => name.endsWith(".md"));
  const targets = ["README.md", ...pages.map((name) => `docs/${name}`)].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!http|#)([^)#]+)/g)].map(([, link]) =>
      path.join(PROJECT_ROOT, path.dirname(page), link),
    ),
  );
  expect(targets.length).toBeGreaterThan(pages.length);
  expect(targets.filter((target) => !existsSync(target))).toEqual([]);
});

test("the API guide's example works as printed", async () => {
  const { url, agent, workspace } = await startInstallation();
  const [, script] = /```sh\n(.*?)```/s.exec(read("docs/api.md"));
  const env = { PATH: process.env.PATH, REMIT_URL: url, REMIT_KEY: agent.secret, WORKSPACE: workspace };
  await promisify(execFile)("bash", ["-euo", "pipefail", "-c", script], { cwd: workspace, env });
  const [intent] = (await agent.ok.get("/intents")).items;
  expect(intent.status).toBe("completed");
  expect((await agent.ok.get(`/intents/${intent.id}/actions`)).items).toMatchObject([
    { decision: "allow", result: { ok: true } },
  ]);
});

test("the replay guide's file imports as printed", async () => {
  const { owner } = await startInstallation();
  const { id } = await owner.ok.post("/runs/import", /```jsonl\n(.*?)```/s.exec(read("docs/replay.md"))[1]);
  expect((await owner.ok.get(`/runs/${id}/steps`)).items).toMatchObject([{ name: "plan" }]);
});

test("the published JSON Schema is the one that Remit uses", () => {
  expect(JSON.parse(read("docs/world-model.schema.json"))).toEqual(worldModelJsonSchema());
});

test("the guides' world models are valid, and their change request is accepted", async () => {
  const examples = (page) => [...read(page).matchAll(/```yaml\n(.*?)```/gs)].map(([, yaml]) => yaml);
  const models = ["world-model", "mcp", "gateway", "loops", "anomalies", "replay"].flatMap((page) =>
    examples(`docs/${page}.md`),
  );
  expect(models.length).toBeGreaterThan(2);
  for (const yaml of models)
    expect(checkWorldModel(yaml, { now: new Date("2027-01-04") }).problems, yaml).toEqual([]);

  const { url, agent } = await startInstallation();
  const [body] = examples("docs/changing-rules.md");
  const headers = { authorization: `Bearer ${agent.secret}` };
  const answer = await fetch(`${url}/api/v1/world-model/changes`, { method: "POST", headers, body });
  expect(await answer.json()).toMatchObject({ status: "pending", summary: "adds INV-100" });
});
