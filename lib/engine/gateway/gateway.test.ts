import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { APIS, bodyFor, ran, repeated } from "@/tests/support/gateway";
import { emptyAccount, reserve, settle } from "./account";
import { AnswerReader } from "./answer";
import { checkBudget, spentOf } from "./budget";
import { readHistory } from "./history";
import { readHistoryLoop } from "./history-loop";
import { outlineRequest } from "./outline";
import { checkRate, drain, emptyPace } from "./rate";
import { NO_USAGE } from "./usage";

const SEEDED = { seed: 7, numRuns: 200 };
const OPTIONS = {
  lifted: [],
  blockedAt: { cycle: 5, failure: 8 },
  digest: (text) => `#${text}`,
  kept: false,
};

const foundIn = (api, body, options = {}) =>
  readHistoryLoop(readHistory(api, body), { ...OPTIONS, ...options }).found;
const times = (count, make) => Array.from({ length: count }, (_none, index) => make(index)).flat();

describe.each(APIS)("loops in a history, as %s", (api) => {
  const loopIn = (calls, more?) => foundIn(api, bodyFor(api, { calls, more }))?.loop;

  test("a cycle of one to five calls is found at its third repetition", () => {
    for (let length = 1; length <= 5; length++) {
      const cycle = times(length, (index) => ran(`step ${index}`));
      expect(loopIn(repeated(3, cycle).slice(1))).toBeUndefined();
      expect(loopIn(repeated(3, cycle))).toEqual({ kind: "cycle", length, times: 3 });
    }
  });

  test("a call that keeps failing is found whatever comes between, unless its result changes", () => {
    const attempts = (outputOf) =>
      times(5, (n) => [`Try ${n}`, ran(`edit ${n}`), ran("npm test", outputOf(n), true)]);
    expect(loopIn(attempts(() => "1 failing"))).toEqual({ kind: "failure", length: 1, times: 5 });
    expect(loopIn(attempts((n) => `${n} failing`))).toBeUndefined();
  });

  test("a failure that was got past is forgotten at the user's next words", () => {
    const task = (n) => [`Task ${n}`, ran("git diff --quiet", "", true), ran("git diff --quiet", "clean")];
    expect(loopIn(times(9, task).slice(0, -1))).toBeUndefined();
  });

  test("polling, one command over many files, tests between edits and tool definitions are no loops", () => {
    expect(loopIn(times(30, (n) => ran("gh run view", `${n}% done`)))).toBeUndefined();
    expect(loopIn(times(30, (n) => ran(`prettier --write ${n}.ts`, "")))).toBeUndefined();
    expect(loopIn(times(30, (n) => [ran(`edit ${n}`, "ok"), ran("npm test")]))).toBeUndefined();
    expect(
      loopIn([ran("ls")], { tools: times(30, () => ({ type: "function", name: "run" })) }),
    ).toBeUndefined();
  });

  test("an empty result is a result, and a running time is not a change", () => {
    expect(loopIn(repeated(3, [ran("true", "")]))).toMatchObject({ times: 3 });
    expect(loopIn(times(3, (n) => ran("pytest", `1 passed in 0.${n}s`)))).toMatchObject({ times: 3 });
    const record = (n) =>
      JSON.stringify({ chunk_id: `a${n}`, wall_time_seconds: n / 1e7, exit_code: 0, output: "" });
    expect(loopIn(times(3, (n) => ran("true", `Output:\n${record(n)}`)))).toMatchObject({ times: 3 });
  });

  test("new words from the user end a cycle, the same words do not, and a loop that was left is over", () => {
    expect(loopIn(times(6, (n) => [`Once more, ${n}`, ran("ls")]))).toBeUndefined();
    expect(loopIn(times(6, () => [ran("ls"), "continue"]))).toMatchObject({ kind: "cycle", length: 1 });
    expect(loopIn(times(6, (n) => [ran("ls"), `<system-reminder>${n}</system-reminder>`]))).toMatchObject({
      times: 6,
    });
    expect(loopIn([...repeated(6), ran("cat log")])).toBeUndefined();
  });
});

test("a failing call is found among others that were made with it", () => {
  const use = (id, command) => ({ type: "tool_use", id, name: "run", input: { command } });
  const messages = times(5, (n) => [
    { role: "assistant", content: [use(`a${n}`, "make"), use(`b${n}`, `cat ${n}`)] },
    {
      role: "user",
      content: [
        { type: "tool_result", tool_use_id: `b${n}`, content: "text" },
        { type: "tool_result", tool_use_id: `a${n}`, content: "No rule", is_error: true },
      ],
    },
  ]);
  expect(foundIn("messages", { messages })).toMatchObject({ loop: { kind: "failure" }, turn: { id: "a4" } });
});

test("a lifted block stays lifted when the client drops its oldest turns", () => {
  const { messages } = bodyFor("chat", { calls: repeated(7) });
  const { mark } = foundIn("chat", { messages: messages.slice(0, 11) });
  expect(foundIn("chat", { messages: messages.slice(3) }, { lifted: [mark] })).toBeUndefined();
  expect(foundIn("chat", { messages: messages.slice(3) }).loop.times).toBe(6);
});

test("every format gives the same loop for the same conversation, by text or by digest", () => {
  const call = fc.record({
    command: fc.constantFrom("a", "b"),
    output: fc.constantFrom("", "x"),
    failed: fc.boolean(),
  });
  const turn = fc.oneof({ arbitrary: call, weight: 9 }, fc.constantFrom("go", "stop"));
  const property = fc.property(fc.array(turn, { maxLength: 60, size: "max" }), (turns) => {
    const calls = turns.map((each) => (each.failed ? { ...each, output: `failure ${each.output}` } : each));
    const loops = APIS.flatMap((api) =>
      [true, false].map((kept) => foundIn(api, bodyFor(api, { calls }), { kept })?.loop),
    );
    expect(loops).toEqual(loops.map(() => loops[0]));
  });
  fc.assert(property, SEEDED);
});

test("no JSON makes the readers throw, or gives a count that is not one", () => {
  const names =
    "messages input contents content parts role type tool_calls function usage response message choices output input_tokens output_tokens max_tokens".split(
      " ",
    );
  const words = fc.constantFrom(
    "user",
    "tool",
    "tool_use",
    "tool_result",
    "function_call_output",
    "message_delta",
  );
  const { members } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      words,
      fc.jsonValue({ maxDepth: 0 }),
      fc.array(tie("members"), { maxLength: 2 }),
      tie("members"),
    ),
    members: fc.dictionary(fc.constantFrom(...names), tie("value"), { maxKeys: 5 }),
  }));
  const property = fc.property(fc.constantFrom(...APIS), members, (api, body) => {
    const text = JSON.stringify(body);
    expect(outlineRequest(api, body, text.length).inputTokens).toBeGreaterThan(0);
    foundIn(api, body);
    const reader = new AnswerReader(api);
    reader.readEvent(text);
    reader.readWhole(text);
    for (const count of Object.values(reader.facts().usage ?? {}))
      expect(count ?? 0).toBeGreaterThanOrEqual(0);
  });
  fc.assert(property, SEEDED);
});

test("an image is not reserved for as if it were text, nor text that looks encoded as if it were an image", () => {
  const data = "QUJD".repeat(75_000);
  function reservedFor(block) {
    const body = { messages: [{ role: "user", content: [block] }] };
    return outlineRequest("messages", body, JSON.stringify(body).length).inputTokens;
  }
  for (const block of [
    { source: { type: "base64", media_type: "image/png", data } },
    { image_url: { url: `data:image/png;base64,${data}` } },
    { inlineData: { mimeType: "image/png", data } },
  ])
    expect(reservedFor(block)).toBeLessThan(3000);
  for (const block of [
    { type: "text", text: "-".repeat(300_000) },
    { type: "tool_result", content: data },
    { type: "tool_use", input: { data } },
    { source: { type: "text", media_type: "text/plain", data } },
  ])
    expect(reservedFor(block)).toBeGreaterThan(100_000);
});

test("a tool that says it succeeded has not failed, whatever its text", () => {
  const messages = times(9, (n) =>
    [`edit ${n}`, "lint"].flatMap((command) => [
      {
        role: "assistant",
        content: [{ type: "tool_use", id: command + n, name: "Bash", input: { command } }],
      },
      {
        role: "user",
        content: [
          { type: "tool_result", tool_use_id: command + n, content: "Error count: 0", is_error: false },
        ],
      },
    ]),
  );
  expect(foundIn("messages", { messages })).toBeUndefined();
});

test("equal calls that the model makes together count once", () => {
  const round = (n) => {
    const ids = times(5, (each) => `call_${n}_${each}`);
    return [
      {
        role: "assistant",
        tool_calls: ids.map((id) => ({ id, function: { name: "roll", arguments: "{}" } })),
      },
      ...ids.map((id) => ({ role: "tool", tool_call_id: id, content: "4" })),
    ];
  };
  expect(foundIn("chat", { messages: round(0) })).toBeUndefined();
  expect(foundIn("chat", { messages: times(3, round) }).loop.times).toBe(3);
});

test("in any order of admissions and settlements, requests that keep to their reservations keep to the budget", () => {
  const step = fc.record({
    tokens: fc.integer({ min: 1, max: 400 }),
    settles: fc.option(fc.nat(), { freq: 2 }),
    share: fc.option(fc.nat(100)),
  });
  const property = fc.property(fc.array(step, { maxLength: 60, size: "max" }), (steps) => {
    const [account, budget, running] = [emptyAccount(), { requests: 25, tokens: 2000, usd: 0.000005 }, []];
    for (const { tokens, settles, share } of steps) {
      const amount = { tokens, nanoUsd: tokens * (1 + (tokens % 5)) };
      if (!checkBudget("session", budget, account, { model: "m", needed: amount, reserved: amount })) {
        reserve(account, amount);
        running.push(amount);
      }
      for (const reserved of settles === null ? [] : running.splice(settles % running.length, 1)) {
        const part = (whole) => Math.floor((whole * share) / 100);
        const bill = {
          usage: { ...NO_USAGE, outputTokens: part(reserved.tokens) },
          nanoUsd: part(reserved.nanoUsd),
        };
        settle(account, reserved, share === null ? {} : bill);
      }
    }
    for (const reserved of running) settle(account, reserved, {});
    for (const [measure, spent] of Object.entries(spentOf(account)))
      expect(spent).toBeLessThanOrEqual(budget[measure]);
    expect(account).toMatchObject({ running: 0, held: { tokens: 0, nanoUsd: 0 } });
  });
  fc.assert(property, SEEDED);
});

test("a rate limit admits at most a minute's worth more than its rate, and its advice holds", () => {
  const property = fc.property(
    fc.integer({ min: 1, max: 20 }),
    fc.array(fc.nat(4000), { maxLength: 80, size: "max" }),
    (limit, gaps) => {
      const [pace, rate] = [emptyPace(), { requests_per_minute: limit }];
      let [now, admitted] = [0, 0];
      for (const gap of gaps) {
        drain(pace, rate, (now += gap));
        const objection = checkRate(pace, rate);
        if (objection) {
          const later = { ...pace };
          drain(later, rate, now + objection.retryAfterSeconds * 1000 + 1);
          expect(checkRate(later, rate)).toBeUndefined();
        } else [admitted, pace.requests] = [admitted + 1, pace.requests + 1];
      }
      expect(admitted).toBeLessThanOrEqual(limit * (1 + now / 60_000));
    },
  );
  fc.assert(property, SEEDED);
});
