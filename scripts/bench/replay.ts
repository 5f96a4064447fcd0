import { randomBytes } from "node:crypto";
import path from "node:path";
import { chromium, type Browser } from "@playwright/test";
import { apiCaller, type ApiCaller } from "../../lib/interfaces/cli/api-caller";
import { LAUNCH_OPTIONS } from "../../playwright.config";
import { median } from "./median";
import { startProcess } from "./start-process";
import { WorkGenerator } from "./work";

const SEED = 8;
const SIZES = { short: 100, long: 10_000 };
const ROUNDS = 5;
const TARGET_RATIO = 3;
const AT_ONCE = 20;
const SPANS_PER_TURN = 10;
const BATCH_SIZE = 500;

type Fill = (agent: ApiCaller, intentId: string, size: number, work: WorkGenerator) => Promise<void>;

/** Each allowed action has its result too. */
const withActions: Fill = async (agent, id, size, work) => {
  async function act(): Promise<void> {
    const verdict = await agent("proposeAction", { id, ...work.action() });
    if (verdict.decision === "allow") await agent("reportResult", { id: verdict.id, ok: true, output: "ok" });
  }
  for (let made = 0; made < size; made += AT_ONCE) await Promise.all(Array.from({ length: AT_ONCE }, act));
};

/** Turns of an agent, each with model calls and tool calls inside it. */
const withSpans: Fill = async (agent, intentId, size, work) => {
  const [traceId, began] = [randomBytes(16).toString("hex"), Date.now()];
  const idOf = (index: number): string => (index + 1).toString(16).padStart(16, "0");
  const spans = Array.from({ length: size }, (_, index) => {
    const place = index % SPANS_PER_TURN;
    const operation = place === 0 ? "invoke_agent" : place % 2 ? "chat" : "execute_tool";
    const usage = {
      "gen_ai.request.model": "gpt-4o-mini",
      "gen_ai.usage.input_tokens": 1000 + index,
      "gen_ai.usage.output_tokens": 200,
    };
    const details = operation === "chat" ? usage : { "gen_ai.tool.call.arguments": work.command() };
    return {
      traceId,
      spanId: idOf(index),
      parentSpanId: place === 0 ? undefined : idOf(index - place),
      name: `${operation} ${index}`,
      start: new Date(began + index * 100).toISOString(),
      end: new Date(began + (index + (place === 0 ? SPANS_PER_TURN : 1)) * 100).toISOString(),
      attributes: { "gen_ai.operation.name": operation, "gen_ai.provider.name": "openai", ...details },
    };
  });
  for (let start = 0; start < size; start += BATCH_SIZE)
    await agent("reportSpans", { intentId, spans: spans.slice(start, start + BATCH_SIZE) });
};

const KINDS = { actions: withActions, spans: withSpans };

/** Gives a way to time an intent's page, from the start of navigation until its steps and the count of all of them are painted. */
async function signIn(
  browser: Browser,
  baseURL: string,
  token: string,
): Promise<(id: string, size: number) => Promise<number>> {
  const context = await browser.newContext({ baseURL });
  const { csrfToken } = (await (await context.request.get("/api/auth/csrf")).json()) as { csrfToken: string };
  await context.request.post("/api/auth/callback/credentials", { form: { csrfToken, token, json: "true" } });
  return async (id, size) => {
    const page = await context.newPage();
    await page.goto(`/intents/${id}`, { waitUntil: "commit" });
    const shown = await page.waitForFunction((least) => {
      const list = document.querySelector("[aria-label=Steps]:has(li)");
      const total = parseInt(list?.nextElementSibling?.textContent.replaceAll(",", "") ?? "");
      // It is asked before each frame, so the timer fires once that frame is painted.
      return total >= least && new Promise((done) => setTimeout(() => done(performance.now())));
    }, size);
    const ms = Number(await shown.jsonValue());
    await page.close();
    return ms;
  };
}

/** Opens a short and a long run in a browser. The server restarts each round, so that it remembers neither. */
export async function benchReplay(scratch: string, workspace: string): Promise<boolean> {
  const token = randomBytes(32).toString("hex");
  const settings = { REMIT_DATA_DIR: path.join(scratch, "replay"), REMIT_ADMIN_TOKEN: token };
  const serve = (): ReturnType<typeof startProcess> =>
    startProcess(["bin/remit.cjs", "serve", "--port", "0"], settings);
  const browser = await chromium.launch(LAUNCH_OPTIONS);
  let remit = await serve();
  try {
    const work = new WorkGenerator(SEED);
    const { key = "" } = await apiCaller(remit.url, token)("createAgent", {
      name: "replayed",
      workspaces: [workspace],
      location: "remote",
    });
    const agent = apiCaller(remit.url, key);
    async function makeRun(
      fill: Fill,
      size: number,
    ): Promise<{ id: string; size: number; first: number[]; again: number[] }> {
      const { id } = await agent("createIntent", { rawInput: work.request(), workspace });
      await fill(agent, id, size, work);
      return { id, size, first: [], again: [] };
    }
    const kinds = [];
    for (const [name, fill] of Object.entries(KINDS)) {
      const [warmUp, short] = [await makeRun(fill, SIZES.short), await makeRun(fill, SIZES.short)];
      kinds.push({ name, warmUp, short, long: await makeRun(fill, SIZES.long) });
    }

    for (let round = 0; round < ROUNDS; round++) {
      await remit.stop();
      remit = await serve();
      const open = await signIn(browser, remit.url, token);
      for (const { warmUp } of [...kinds, ...kinds]) await open(warmUp.id, warmUp.size);
      for (const visit of ["first", "again"] as const)
        for (const { short, long } of kinds)
          for (const run of round % 2 ? [long, short] : [short, long])
            run[visit].push(await open(run.id, run.size));
    }

    let met = true;
    for (const { name, short, long } of kinds) {
      for (const visit of ["first", "again"] as const) {
        const [few, many] = [median(short[visit]), median(long[visit])];
        console.log(
          `A run of ${long.size} ${name} opens ${visit} in ${(many / few).toFixed(2)} times the time of one of ${short.size} (target ${TARGET_RATIO}): ${many.toFixed(0)} against ${few.toFixed(0)} ms`,
        );
        met &&= many / few <= TARGET_RATIO;
      }
    }
    return met;
  } finally {
    await browser.close();
    await remit.stop();
  }
}
