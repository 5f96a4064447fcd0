import { randomBytes } from "node:crypto";
import path from "node:path";
import { apiCaller } from "../../lib/interfaces/cli/api-caller";
import { installPeer } from "./install-peer";
import { httpLine, openSession, stdioLine, type Line } from "./mcp-lines";
import { median } from "./median";
import { startProcess, type ServerProcess } from "./start-process";

const MCP_PROXY = { name: "mcp-proxy", version: "6.7.19" };
const ECHO = "scripts/bench/echo-mcp-server.mjs";
const ROUNDS = 5;
const WARM_ROUNDS = 3;
const ROUND_SECONDS = 1;
const SIZES = { small: 40, "200 KB": 200_000 };

type Subject = "http" | "stdio" | "proxy" | "remitHttp" | "remitStdio";
type Round = Record<Subject, number>;

let calls = 0;

/** Source code, as tools are mostly given. */
function textOf(bytes: number): string {
  const lines = Array.from(
    { length: Math.ceil(bytes / 40) },
    (_none, at) => `export const item${at} = find("part", ${at});`,
  );
  return lines.join("\n").slice(0, bytes);
}

/** The median call, in milliseconds. No two are alike, so that they are no loop. */
async function timeCalls(line: Line, body: string): Promise<number> {
  const times: number[] = [];
  for (const end = performance.now() + ROUND_SECONDS * 1000; performance.now() < end;) {
    const id = 10 + calls++;
    const params = { name: "echo", arguments: { message: `Call ${id}: ${body}` } };
    const started = performance.now();
    const answer = await line.send({ id, method: "tools/call", params });
    times.push(performance.now() - started);
    if (answer.length < body.length || !answer.includes(`"Call ${id}: `) || answer.includes("isError"))
      throw new Error(`A call was not echoed: ${answer.slice(0, 300)}`);
  }
  return median(times);
}

async function compare(lines: Record<Subject, Line>, body: string): Promise<boolean> {
  const all: Round[] = [];
  for (let round = 0; round < WARM_ROUNDS + ROUNDS; round++) {
    const times: Partial<Round> = {};
    for (const [subject, line] of Object.entries(lines))
      times[subject as Subject] = await timeCalls(line, body);
    all.push(times as Round);
  }
  const rounds = all.slice(WARM_ROUNDS);
  const byProxy = (round: Round): number => round.proxy - round.http;

  function report(transport: string, added: (round: Round) => number): boolean {
    const ratio = median(rounds.map((round) => added(round) / byProxy(round)));
    const [ours, theirs] = [added, byProxy].map((of) => median(rounds.map(of)).toFixed(2));
    console.log(
      `    ${transport}: ${ratio.toFixed(2)} of mcp-proxy's: ${ours} against ${theirs} ms added (target: under 1)`,
    );
    return ratio < 1;
  }
  const overHttp = report("HTTP", (round) => round.remitHttp - round.http);
  return report("stdio", (round) => round.remitStdio - round.stdio) && overHttp;
}

/** Compares the firewall with mcp-proxy, both in front of a server that echoes. True if every target is met. */
export async function benchFirewall(scratch: string, workspace: string): Promise<boolean> {
  const peer = await installPeer(`${MCP_PROXY.name}@${MCP_PROXY.version}`);
  const started: ServerProcess[] = [];
  const opened: Line[] = [];
  async function start(args: string[], env?: object): Promise<ServerProcess> {
    const server = await startProcess(args, env);
    started.push(server);
    return server;
  }

  try {
    const echo = await start([ECHO, "http"]);
    const program = path.join(peer, "node_modules", MCP_PROXY.name, "dist", "bin", "mcp-proxy.mjs");
    const proxy = await start([
      "--import",
      "./scripts/bench/on-loopback.mjs",
      program,
      "--",
      process.execPath,
      ECHO,
    ]);
    const token = randomBytes(32).toString("hex");
    const remit = await start(["bin/remit.cjs", "serve", "--port", "0"], {
      REMIT_DATA_DIR: path.join(scratch, "firewall"),
      REMIT_ADMIN_TOKEN: token,
    });
    const admin = apiCaller(remit.url, token);
    const { key = "" } = await admin("createAgent", { name: "agent", workspaces: [workspace] });
    const guarded = await admin("addUpstream", { name: "echo", url: echo.url });
    const wrap = ["bin/remit.cjs", "mcp", "wrap", "--name", "echo", "--", process.execPath, ECHO];
    const lines = {
      http: httpLine(echo.url),
      stdio: stdioLine([ECHO]),
      proxy: httpLine(`${proxy.url}/mcp`),
      remitHttp: httpLine(guarded.url, { authorization: `Bearer ${key}` }),
      remitStdio: stdioLine(wrap, { REMIT_URL: remit.url, REMIT_KEY: key }),
    };
    opened.push(...Object.values(lines));
    await Promise.all(opened.map(openSession));

    let met = true;
    console.log(`The MCP firewall beside mcp-proxy ${MCP_PROXY.version}, one call at a time:`);
    for (const [name, bytes] of Object.entries(SIZES)) {
      console.log(`  With ${name} arguments and results:`);
      met = (await compare(lines, textOf(bytes))) && met;
    }
    if (!(await admin("verifyLog", {})).ok) throw new Error("The log does not verify");
    return met;
  } finally {
    await Promise.all(opened.map((line) => line.close()));
    await Promise.all(started.map((server) => server.stop()));
  }
}
