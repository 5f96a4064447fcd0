import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { startSandboxed, write } from "../support/sandboxed";

const MIB = 2 ** 20;
const WAIT = { timeout: 20_000 };

/** Processes of the host whose name is `mark`. */
function processesNamed(mark) {
  const nameOf = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8");
    } catch {
      return "";
    }
  };
  return readdirSync("/proc").filter((pid) => nameOf(pid).startsWith(mark));
}

test.each([
  ["CPU limit of 1 s", { cpu_seconds: 1 }, "while :; do timeout 0.2 sh -c 'while :; do :; done'; done"],
  [
    `memory limit of ${64 * MIB} bytes`,
    { memory_bytes: 64 * MIB },
    "for n in 1 2 3 4; do (head -c 30M /dev/zero; sleep 100) | tail & done; wait",
  ],
  [`disk limit of ${4 * MIB} bytes`, { disk_bytes: 4 * MIB }, "head -c 5M /dev/zero > big"],
  ["limit of 10 processes", { processes: 10 }, "for n in $(seq 20); do setsid sleep 100 & done; wait"],
  ["time limit of 0.5 s", { command_seconds: 0.5 }, "sleep 100"],
])("a command is stopped at the %s", async (sentence, limits, body) => {
  const { run, script } = await (await startSandboxed({ limits })).under();
  expect(await run(script(body))).toMatchObject({
    ok: false,
    output: expect.stringContaining(`stopped at the ${sentence}.`),
  });
});

test("a halt, a stop, a shutdown and the command's own end each leave no process behind", async () => {
  const { under, admin, restart, at } = await startSandboxed();
  for (const end of [
    (intent) => admin.ok.post(`/intents/${intent.id}/halt`),
    (intent) => admin.ok.post(`/intents/${intent.id}/reject`),
    () => write(at("done")),
    () => restart(),
  ]) {
    const mark = randomUUID();
    const { intent, propose, script } = await under();
    const waits = `until [ -e done ]; do sleep 0.05; done; rm done`;
    const answered = propose(
      script(`(setsid bash -c 'trap "" TERM HUP; exec -a ${mark} sleep 100' &); ${waits}`),
    ).catch(() => {});
    await expect.poll(() => processesNamed(mark), WAIT).toHaveLength(1);
    await end(intent);
    await answered;
    expect(processesNamed(mark)).toEqual([]);
  }
});

test("even a short command has readings, on the record", async () => {
  const { under, admin, addAgent } = await startSandboxed();
  const { intent, propose, script } = await under({ estimatedDuration: 0.001 });
  const body = "for n in $(seq 20000); do :; done; touch /usr/a; echo 'DROP DATABASE'; exit 4";
  const { id } = await propose(script(body));
  const { readings, running } = await admin.ok.get(`/actions/${id}/monitor`);
  expect([running, readings.sandbox, readings.expectedSeconds]).toEqual([false, "bubblewrap", 0.001]);
  expect(readings.usage.cpuSeconds).toBeGreaterThan(0);
  expect(readings.usage.peakMemoryBytes).toBeGreaterThan(MIB);
  expect(readings.errors.join()).toMatch(/exit code 4.*read-only/);
  expect(readings.surprises.join()).toMatch(/took longer.*destroyed data/);

  const { items } = await admin.ok.get(`/intents/${intent.id}/events`);
  expect(items.find(({ type }) => type === "action.measured").facts).toMatchObject({
    actionId: id,
    ...readings.usage,
    surprises: 2,
  });
  const stranger = await addAgent({ name: "stranger" });
  expect((await stranger.get(`/actions/${id}/monitor`)).status).toBe(404);
});

test("output streams, redacted, until the result replaces it; after reading a secret none does", async () => {
  const { under, admin, at, sql } = await startSandboxed();
  const { intent, propose, script } = await under();
  const waitFor = (name) => `until [ -e ${name} ]; do sleep 0.05; done`;
  write(at(".env"), "LOGIN=mailer/unshaped\n");
  const secretive = await propose(`cat .env; touch read; ${script(waitFor("end"))}`);
  await admin.ok.post(`/approvals/${secretive.approvalId}/approve`);
  await expect.poll(() => existsSync(at("read")), WAIT).toBe(true);

  const answered = propose(
    script(
      `printf 'one\\nghp_a1B2a1B2'; ${waitFor("more")}; echo ${"a1B2".repeat(7)} two; ${waitFor("end")}`,
    ),
  );
  const chunks = () => sql(`SELECT * FROM "OutputChunk"`);
  await expect.poll(chunks, WAIT).toHaveLength(1);
  const [{ id }] = (await admin.ok.get(`/intents/${intent.id}/actions`)).items;
  const follow = (after) => admin.ok.get(`/actions/${id}/monitor?after=${after}`);
  expect(await follow(0)).toEqual({ running: true, output: "one\n", position: 1 });
  write(at("more"));
  await expect
    .poll(() => follow(1), WAIT)
    .toEqual({ running: true, output: "[redacted] two\n", position: 2 });
  expect(chunks()).toHaveLength(2);

  write(at("end"));
  expect((await answered).result.output).toBe("one\n[redacted] two\n");
  expect(chunks()).toEqual([]);
});
