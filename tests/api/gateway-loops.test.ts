import { expect, test } from "vitest";
import { GATEWAY_LIMITS } from "@/lib/engine/gateway/limits";
import { EMPTY_TRAIL, follow } from "@/lib/engine/loops/trail";
import { APIS, BLOCK_STATUS, bodyFor, ran, repeated } from "../support/gateway";
import { startGateway } from "../support/gateway-installation";
import { answerAsUsual } from "../support/provider";

const outcomeOf = ({ code, headers }) => code ?? headers.get("x-remit-flag") ?? "ok";
const ALLOW_FLAG_BLOCK = ["ok", "ok", "ok", "loop.repeating", "loop.repeating", "loop.blocked"];

async function inTurn(count, ask) {
  const outcomes = [];
  for (let turn = 0; turn < count; turn++) outcomes.push(outcomeOf(await ask(turn)));
  return outcomes;
}

test("a call that repeats is allowed, flagged and then blocked, until a person lifts the block", async () => {
  const remit = await startGateway();
  for (const api of APIS) {
    const ask = (times) => remit.ask(api, { session: api, prompt: "Fix it", calls: repeated(times) });
    expect(await inTurn(6, ask), api).toEqual(ALLOW_FLAG_BLOCK);
    expect(await ask(5)).toMatchObject({
      status: BLOCK_STATUS[api],
      message: expect.stringContaining('run with {"command":"npm test"} has been made 5 times in a row'),
    });

    expect((await remit.ask(api, { session: api, prompt: "Write a title" })).status).toBe(200);
    const { id, block } = await remit.session(api);
    expect(block.message).toBe("The call to run has been made 5 times in a row with the same result.");
    expect((await remit.owner.ok.post(`/agent-sessions/${id}/lift`)).block).toBeUndefined();
    expect(await inTurn(6, (more) => ask(5 + more)), api).toEqual(ALLOW_FLAG_BLOCK);
  }
  expect(await remit.events("session.lifted")).toHaveLength(APIS.length);
});

test("a session that takes another way goes on without a person", async () => {
  const { ask, session } = await startGateway();
  expect((await ask("messages", { calls: repeated(5) })).status).toBe(402);
  expect(outcomeOf(await ask("messages", { calls: [...repeated(5), "Stop, and read the log"] }))).toBe("ok");
  expect((await session()).block).toBeUndefined();
});

test("the same request again and again is a loop, whatever its calls' ids", async () => {
  const remit = await startGateway();
  const body = JSON.stringify(bodyFor("chat", { calls: [ran("ls")] }));
  const ask = (turn) => remit.ask("chat", { body: body.replaceAll("call_1", `call_${turn}`) });
  expect(await inTurn(7, ask)).toEqual([...ALLOW_FLAG_BLOCK, "loop.blocked"]);
  await remit.admin.ok.post(`/agent-sessions/${(await remit.session()).id}/lift`);
  expect(await inTurn(6, ask)).toEqual(ALLOW_FLAG_BLOCK);
  remit.passSeconds(GATEWAY_LIMITS.repeatSeconds + 1);
  expect(outcomeOf(await ask(0))).toBe("ok");

  const inThrees = await inTurn(16, (turn) =>
    remit.ask("messages", { session: "s", prompt: `Step ${turn % 3}` }),
  );
  expect([inThrees.indexOf("loop.repeating"), inThrees.indexOf("loop.blocked")]).toEqual([9, 15]);
});

test("retries after a provider's fault are no loop, but a request that it keeps refusing is", async () => {
  const remit = await startGateway();
  const ask = () => remit.ask("messages", { prompt: "Hello" });
  remit.provider.answer = (response, { id }) => response.writeHead(id % 2 ? 529 : 429).end();
  expect(await inTurn(10, ask)).toEqual(Array(10).fill("ok"));
  remit.provider.answer = (response) => response.writeHead(400).end();
  expect(await inTurn(6, ask)).toEqual(ALLOW_FLAG_BLOCK);
});

test("a history that the provider holds is followed from answer to answer", async () => {
  const remit = await startGateway();
  const tools = [{ type: "function", name: "run" }];
  function conversation(session, resultAt, more) {
    let last;
    return async (turn) => {
      const input = last
        ? [{ type: "function_call_output", call_id: last.output[1].call_id, output: resultAt(turn) }]
        : "Go";
      const held = more ?? { previous_response_id: last?.id };
      const answer = await remit.ask("responses", {
        session,
        stream: turn % 2 === 1,
        more: { tools, input, ...held },
      });
      if (answer.status === 200)
        last = answer.json ?? JSON.parse(answer.text.split("data: ").at(-1)).response;
      return answer;
    };
  }
  expect(
    await inTurn(
      9,
      conversation("polling", (turn) => `${turn}0%`),
    ),
  ).toEqual(Array(9).fill("ok"));
  expect(
    await inTurn(
      6,
      conversation("named", () => "", { conversation: "conv_1" }),
    ),
  ).toEqual(ALLOW_FLAG_BLOCK);

  const stuck = conversation("stuck", () => "1 failing");
  expect(await inTurn(6, stuck)).toEqual(ALLOW_FLAG_BLOCK);
  await remit.admin.ok.post(`/agent-sessions/${(await remit.session("stuck")).id}/lift`);
  expect(await inTurn(6, stuck)).toEqual(ALLOW_FLAG_BLOCK);

  // The results are all the same, but each is of another call.
  remit.provider.answer = (response, seen) => {
    const { end, write } = response;
    const varied = (text) => text?.replaceAll("npm test", `cat ${seen.id}.txt`);
    Object.assign(response, {
      end: (text) => end.call(response, varied(text)),
      write: (text) => write.call(response, varied(text)),
    });
    answerAsUsual(response, seen);
  };
  expect(
    await inTurn(
      9,
      conversation("batch", () => "done"),
    ),
  ).toEqual(Array(9).fill("ok"));
});

test("a loop that hooks saw shows as the session's block, and lifting it forgets their trail", async () => {
  const { agent, admin, session, sql } = await startGateway();
  await agent.open("Fix the tests", { sessionId: "s1" });
  const { id } = await session("s1");
  const trail = repeated(5, [{ call: "c", result: "r", ok: true }]).reduce(follow, EMPTY_TRAIL);
  sql(`INSERT INTO "Trail" ("agentSessionId", "state") VALUES (?, ?)`, id, JSON.stringify(trail));
  expect((await session("s1")).block).toMatchObject({ rule: "loop.blocked" });
  expect((await admin.ok.post(`/agent-sessions/${id}/lift`)).block).toBeUndefined();
  expect(sql(`SELECT * FROM "Trail"`)).toEqual([]);
});
