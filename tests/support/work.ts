import { mkdirSync } from "node:fs";
import { onTestFinished } from "vitest";
import { PAYLOADS } from "./hook-payloads";
import { startPlanning } from "./plans";
import { PROJECT_ROOT, runRemit } from "./remit-process";
import { write } from "./sandboxed";

export const task = (more) => ({ id: "change", task: "Change it", check: "true", ...more });

const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

/** Lines of shell that send a client's hooks. */
function hooksIn(workspace) {
  const claude = PAYLOADS["claude-code"];
  const place = { session: "its-own", cwd: workspace };
  let calls = 0;
  const send = ([event, payload], filter = "cat") =>
    `echo ${quote(JSON.stringify(payload))} | ${filter} | node ${PROJECT_ROOT}/bin/remit.cjs hook claude-code ${event}`;
  return {
    prompt: (text) => send(claude.prompt(place, text)),
    end: () => send(claude.end(place)),
    /** Asks, runs the command if it may, and reports its output. */
    shell(command) {
      const [event, call] = claude.call(place, "Bash", { command }, `call-${++calls}`);
      const result = {
        ...call,
        hook_event_name: "PostToolUse",
        tool_response: { stdout: "OUTPUT", stderr: "" },
      };
      const report = send(["PostToolUse", result], `sed "s|OUTPUT|$out|"`);
      return `if ! ${send([event, call])} 2>&1 | grep -qi denied; then out=$( (${command}) 2>&1 | tr '\\n' ' '); ${report}; fi`;
    },
  };
}

/** An intent with roles, which `remit work` fills with shell scripts from outside the workspace. */
export async function setUpWork(options = {}) {
  const remit = await startPlanning(options);
  const cast = await remit.withRoles();
  const home = remit.scratch.at("home");
  mkdirSync(home);
  let programs = 0;

  function start(role, body, flags = ["--once"]) {
    const program = write(remit.scratch.at("programs", `agent-${++programs}`), `#!/bin/bash\n${body}`, 0o755);
    const settings = { HOME: home, REMIT_URL: remit.url, REMIT_KEY: cast[role].secret };
    const started = runRemit(["work", ...flags, "--", program], settings, { cwd: home });
    onTestFinished(() => started.stop("SIGKILL"));
    return started;
  }

  /** By their commands. */
  async function actions() {
    const { items } = await remit.admin.ok.get(`/intents/${cast.intent.id}/actions`);
    const whole = await Promise.all(items.map(({ id }) => remit.admin.ok.get(`/actions/${id}`)));
    return Object.fromEntries(whole.map((verdict) => [verdict.action.parameters.command, verdict]));
  }
  /** The first round's. */
  const planOf = async () => (await remit.admin.ok.get("/plans")).items.at(-1);
  return { ...remit, cast, start, actions, planOf, hooks: hooksIn(remit.workspace) };
}
