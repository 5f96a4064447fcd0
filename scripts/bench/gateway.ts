import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { request, type IncomingMessage } from "node:http";
import path from "node:path";
import { apiCaller } from "../../lib/interfaces/cli/api-caller";
import { installPeer } from "./install-peer";
import { nodeClient, type Script } from "./load";
import { median } from "./median";
import { startProcess, type ServerProcess } from "./start-process";

const PORTKEY = { name: "@portkey-ai/gateway", version: "1.15.2" };
const CONNECTIONS = 32;
const ROUNDS = 5;
const ROUND_SECONDS = 1.5;
/** More than the longest cycle, so that going round them is no loop. */
const BODIES = 8;
const SIZES = { small: 0, "200 KB": 200_000 };
const MB = 1_000_000;
const STREAM_BYTES = 100 * MB;
const MOST_GROWTH = STREAM_BYTES / 4;

/** An agent's conversation, in which it has read files of about 2 KB until the body has this size. */
function chatBody(bytes: number, variant: number): string {
  const messages: object[] = [{ role: "user", content: `Fix the failing test in module ${variant}.` }];
  for (let turn = 0, size = 0; size < bytes; turn++) {
    const id = `call_${turn}`;
    const call = { name: "read_file", arguments: JSON.stringify({ path: `src/part-${turn}.ts` }) };
    const lines = Array.from(
      { length: 40 },
      (_none, line) => `export const item${line} = find("${turn}", ${variant}, ${line});`,
    );
    const pair = [
      { role: "assistant", content: null, tool_calls: [{ id, type: "function", function: call }] },
      { role: "tool", tool_call_id: id, content: lines.join("\n") },
    ];
    messages.push(...pair);
    size += JSON.stringify(pair).length;
  }
  return JSON.stringify({ model: "gpt-4o-mini", max_tokens: 1000, messages });
}

interface Subject {
  url: string;
  headers: Record<string, string>;
}
type Subjects = Record<"direct" | "portkey" | "remit", Subject>;
type Round = Record<keyof Subjects, number>;

/** Each connection is an agent session of its own. */
function scriptsFor({ headers }: Subject, bodies: string[], connections: number): Script[] {
  return Array.from({ length: connections }, () => {
    const session = { "content-type": "application/json", "x-remit-session": randomBytes(8).toString("hex") };
    return bodies.map((body) => ({
      method: "POST",
      path: "/v1/chat/completions",
      headers: { ...headers, ...session },
      body,
    }));
  });
}

/** Answers a second. The subjects take turns, after a round that warms them up. */
async function measure(subjects: Subjects, bodies: string[], connections: number): Promise<Round[]> {
  const rate = async (subject: Subject): Promise<number> =>
    (await nodeClient(subject.url, scriptsFor(subject, bodies, connections), ROUND_SECONDS)) / ROUND_SECONDS;
  const rounds: Round[] = [];
  for (let round = 0; round <= ROUNDS; round++)
    rounds.push({
      direct: await rate(subjects.direct),
      portkey: await rate(subjects.portkey),
      remit: await rate(subjects.remit),
    });
  return rounds.slice(1);
}

function report(
  rounds: Round[],
  figure: (round: Round, of: "remit" | "portkey") => number,
  words: string,
  digits: number,
): number {
  const ratio = median(rounds.map((round) => figure(round, "remit") / figure(round, "portkey")));
  const usual = (of: "remit" | "portkey"): string =>
    median(rounds.map((round) => figure(round, of))).toFixed(digits);
  console.log(`    ${ratio.toFixed(2)} of Portkey's: ${usual("remit")} against ${usual("portkey")} ${words}`);
  return ratio;
}

async function compare(subjects: Subjects, bytes: number): Promise<boolean> {
  const bodies = Array.from({ length: BODIES }, (_none, variant) => chatBody(bytes, variant));
  const busy = await measure(subjects, bodies, CONNECTIONS);
  const throughput = report(
    busy,
    (round, of) => round[of],
    `a second, at ${CONNECTIONS} connections (target: over 1)`,
    0,
  );
  const alone = await measure(subjects, bodies, 1);
  const latency = report(
    alone,
    (round, of) => 1000 / round[of] - 1000 / round.direct,
    "ms added, one at a time (target: under 1)",
    2,
  );
  return throughput > 1 && latency < 1;
}

const residentBytes = ({ pid }: ServerProcess): number =>
  1024 * Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8" }));

/** The most that the server grew by. The reader stops for each look, so the provider is held back too. */
async function growthOver(server: ServerProcess, { headers }: Subject, bytes: number): Promise<number> {
  const before = residentBytes(server);
  const sent = request(`${server.url}/v1/chat/completions?bytes=${bytes}`, { method: "POST", headers });
  const [answer] = (await once(sent.end(chatBody(0, bytes)), "response")) as [IncomingMessage];
  let [received, looks, most] = [0, 0, before];
  for await (const chunk of answer as AsyncIterable<Buffer>) {
    received += chunk.length;
    if (received > looks * MB) [looks, most] = [looks + 1, Math.max(most, residentBytes(server))];
  }
  if (received < bytes) throw new Error(`The stream ended after ${received} bytes`);
  return most - before;
}

async function staysFlat(server: ServerProcess, subject: Subject): Promise<boolean> {
  await growthOver(server, subject, STREAM_BYTES / 10);
  let flat = true;
  for (const bytes of [STREAM_BYTES, 5 * STREAM_BYTES]) {
    const growth = await growthOver(server, subject, bytes);
    console.log(
      `Over a stream of ${bytes / MB} MB, the model gateway grew by ${(growth / MB).toFixed(1)} MB (target: under ${MOST_GROWTH / MB}).`,
    );
    flat &&= growth < MOST_GROWTH;
  }
  return flat;
}

/** Compares the gateway with Portkey's, both in front of a provider on loopback. True if every target is met. */
export async function benchGateway(scratch: string, workspace: string): Promise<boolean> {
  const peer = await installPeer(`${PORTKEY.name}@${PORTKEY.version}`);
  const started: ServerProcess[] = [];
  async function start(args: string[], env?: object): Promise<ServerProcess> {
    const server = await startProcess(args, env);
    started.push(server);
    return server;
  }

  try {
    const provider = await start(["scripts/bench/provider-server.mjs"]);
    const program = path.join(peer, "node_modules", PORTKEY.name, "build", "start-server.js");
    const portkey = await start(["--import", "./scripts/bench/on-loopback.mjs", program, "--headless"], {
      NODE_ENV: "production",
    });
    const token = randomBytes(32).toString("hex");
    const remit = await start(["bin/remit.cjs", "serve", "--port", "0"], {
      REMIT_DATA_DIR: path.join(scratch, "gateway"),
      REMIT_ADMIN_TOKEN: token,
      REMIT_UPSTREAM_OPENAI: provider.url,
      REMIT_UPSTREAM_OPENAI_KEY: "unused",
    });
    const admin = apiCaller(remit.url, token);
    // Budgets that are checked at each request, and never reached.
    const budget = { requests: 1e9, tokens: 1e12, usd: 1e6 };
    const { key = "" } = await admin("createAgent", { name: "agent", workspaces: [workspace], budget });
    const own = { authorization: "Bearer unused" };
    const subjects: Subjects = {
      direct: { url: provider.url, headers: own },
      portkey: {
        url: portkey.url,
        headers: { ...own, "x-portkey-provider": "openai", "x-portkey-custom-host": `${provider.url}/v1` },
      },
      remit: { url: remit.url, headers: { authorization: `Bearer ${key}` } },
    };

    // First, while the heap has no room to spare from the load.
    let met = await staysFlat(remit, subjects.remit);
    console.log(`The model gateway beside Portkey's ${PORTKEY.version}:`);
    for (const [name, bytes] of Object.entries(SIZES)) {
      console.log(`  With ${name} bodies:`);
      met = (await compare(subjects, bytes)) && met;
    }
    const { total } = await admin("getSpend", { days: 2 });
    if (!(await admin("verifyLog", {})).ok || total.unknownUsage > 0)
      throw new Error("The record is not whole");
    console.log(`The log verifies, with all ${total.requests} requests metered.`);
    return met;
  } finally {
    await Promise.all(started.map((server) => server.stop()));
  }
}
