// A verifier that certifies work only if the project's tests pass. Remit runs them for it, in the sandbox.
//   REMIT_URL=… REMIT_KEY=… AGENT_TOKEN=… npx tsx examples/a2a/verifier.ts "npm test"
import { serveAgent } from "./serve";

interface Verdict {
  id: string;
  state: string;
  reasons: { message: string }[];
  result?: { ok: boolean; output?: string };
}

const { REMIT_URL = "http://127.0.0.1:7340", REMIT_KEY, AGENT_TOKEN, PORT = "7350" } = process.env;
const [command = "npm test"] = process.argv.slice(2);
if (!REMIT_KEY || !AGENT_TOKEN) {
  console.error("Set REMIT_KEY to the verifier's key, and AGENT_TOKEN to the token that Remit is to send.");
  process.exit(2);
}

async function call(path: string, body?: object): Promise<Verdict> {
  const response = await fetch(`${REMIT_URL}/api/v1${path}`, {
    headers: { authorization: `Bearer ${REMIT_KEY}` },
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  });
  if (!response.ok) throw new Error(`Remit answered ${response.status}: ${await response.text()}`);
  return (await response.json()) as Verdict;
}

const url = await serveAgent({
  name: "Test runner",
  description: "Verifies work by running the project's tests.",
  port: Number(PORT),
  token: AGENT_TOKEN,
  async work({ handoff }) {
    if (handoff.kind !== "verify") throw new Error("This agent only verifies.");
    const action = { type: "command_execution", parameters: { command }, execute: true };
    let verdict = await call(`/intents/${handoff.intentId}/actions`, action);
    while (["held", "queued", "started"].includes(verdict.state))
      verdict = await call(`/actions/${verdict.id}?wait=30`);
    const { result, reasons } = verdict;
    if (!result) throw new Error(`The tests could not be run. ${reasons[0]?.message ?? ""}`);
    return result.ok
      ? { passed: true, summary: `${command} passes.` }
      : { passed: false, findings: [`${command} fails:\n${result.output?.slice(-1500) ?? ""}`] };
  },
});
console.log(`Listening at ${url}`);
