import { describe, expect, test } from "vitest";
import { eventually } from "../support/eventually";
import { problem, startInstallation } from "../support/installation";
import { startService } from "../support/loopback-service";
import { actionsOf, NEW_ERA, rpc, said, textOf, TOOLS, waitingApproval } from "../support/mcp";

const event = (members, id?) => `${id ? `id: ${id}\n` : ""}data: ${JSON.stringify(rpc(members))}\n\n`;
const stream = (response) => response.writeHead(200, { "content-type": "text/event-stream" });
const json = (response, members, status = 200, headers = {}) =>
  response
    .writeHead(status, { "content-type": "application/json", ...headers })
    .end(JSON.stringify(rpc(members)));
const messagesIn = (text) => [...text.matchAll(/^data: (.+)$/gm)].map(([, data]) => JSON.parse(data));
const callOf = (name, more = {}) => ({
  id: 1,
  method: "tools/call",
  params: { name, arguments: {}, ...more },
});

/** `answer` is the server's, for all but `tools/list`. */
async function start(
  answer = (response, { id }) => json(response, { id, result: said("done") }),
  { lists = true } = {},
) {
  const remit = await startInstallation();
  const { url, seen } = await startService((response, request) => {
    const message = JSON.parse(request.body || "{}");
    if (lists && message.method === "tools/list")
      json(response, { id: message.id, result: { tools: TOOLS } });
    else answer(response, message, request);
  });
  await remit.admin.ok.post("/mcp/upstreams", {
    name: "shop",
    url: `${url}/rpc?tenant=7`,
    headers: { "X-Api-Key": "upstream-secret" },
  });
  const send = (members, { headers = {}, path = "shop", ...options } = {}) =>
    fetch(`${remit.url}/mcp/${path}`, {
      method: "POST",
      body: typeof members === "object" ? JSON.stringify(rpc(members)) : members,
      headers: {
        authorization: `Bearer ${remit.agent.secret}`,
        accept: "application/json, text/event-stream",
        ...headers,
      },
      redirect: "manual",
      ...options,
    });
  const calls = () => seen.filter(({ body }) => body.includes("tools/call"));
  return { remit, seen, send, calls };
}

describe("it is transparent", () => {
  test("to sessions, statuses and the protocol's headers, and keeps each side's key from the other", async () => {
    const { remit, seen, send } = await start((response, { id, method }, request) => {
      if (method === "initialize")
        json(response, { id, result: {} }, 200, { "mcp-session-id": "s1", "set-cookie": "a=b" });
      else response.writeHead({ POST: 202, GET: 405, DELETE: 204 }[request.method]).end();
    });
    const opened = await send({ id: "a", method: "initialize" }, { path: "shop?url=http://elsewhere" });
    expect([opened.headers.get("mcp-session-id"), opened.headers.get("set-cookie")]).toEqual(["s1", null]);
    expect(await opened.json()).toEqual(rpc({ id: "a", result: {} }));
    const headers = { "mcp-session-id": "s1", "mcp-protocol-version": "2025-11-25" };
    expect((await send({ method: "notifications/initialized" }, { headers })).status).toBe(202);
    expect(
      (await send(undefined, { method: "GET", headers: { ...headers, "last-event-id": "4" } })).status,
    ).toBe(405);
    const own = { "x-remit-key": remit.agent.secret, authorization: "Bearer the-clients-own" };
    expect((await send(undefined, { method: "DELETE", headers: { ...headers, ...own } })).status).toBe(204);

    expect(seen.map(({ url }) => url)).toEqual(Array(4).fill("/rpc?tenant=7"));
    expect(seen[1].body).toBe('{"jsonrpc":"2.0","method":"notifications/initialized"}');
    expect(seen[2].headers).toMatchObject({
      ...headers,
      "last-event-id": "4",
      "x-api-key": "upstream-secret",
    });
    expect(seen.map((request) => request.headers.authorization)).toEqual([
      undefined,
      undefined,
      undefined,
      own.authorization,
    ]);
    expect(JSON.stringify(seen)).not.toContain(remit.agent.secret);
    const shown = [
      await remit.agent.ok.get("/mcp/upstreams"),
      remit.sql(`SELECT * FROM "Event"`),
      remit.sql(`SELECT * FROM "McpUpstream"`),
    ];
    expect(JSON.stringify(shown)).not.toMatch(/upstream-secret|tenant/);
  });

  test("to a stream, which arrives as it is sent, and once", async () => {
    let upstream;
    const { remit, send } = await start((response) =>
      stream((upstream = response)).write(event({ id: 1, method: "roots/list" }, "e1")),
    );
    const answer = await send(callOf("get_weather"));
    expect(answer.headers.get("x-accel-buffering")).toBe("no");
    const reader = answer.body.pipeThrough(new TextDecoderStream()).getReader();
    expect((await reader.read()).value).toBe(event({ id: 1, method: "roots/list" }, "e1"));
    upstream.end(event({ id: 1, result: said("sun") }, "e2"));
    expect((await reader.read()).value).toBe(event({ id: 1, result: said("sun") }, "e2"));
    expect((await reader.read()).done).toBe(true);
    await eventually(async () => expect(await actionsOf(remit)).toMatchObject([{ result: { ok: true } }]));
  });

  test("to a stream that the server closes for the client to resume", async () => {
    const { remit, send } = await start((response, _message, { method }) =>
      stream(response).end(
        method === "POST" ? "id: e1\nretry: 5\ndata: \n\n" : event({ id: 1, result: said("sun") }, "e2"),
      ),
    );
    const headers = { "mcp-session-id": "s1" };
    expect(await (await send(callOf("get_weather"), { headers })).text()).toBe(
      "retry: 5\nid: e1\ndata: \n\n",
    );
    expect(await (await send(undefined, { method: "GET", headers })).text()).toContain("sun");
    await eventually(async () => expect(await actionsOf(remit)).toMatchObject([{ result: { ok: true } }]));
  });

  test("to an expired session, even when it is the firewall that finds out", async () => {
    const error = { code: -32001, message: "Session not found" };
    const { send } = await start((response, { id }) => json(response, { id, error }, 404), { lists: false });
    const answer = await send(callOf("get_weather"), { headers: { "mcp-session-id": "old" } });
    expect([answer.status, await answer.json()]).toEqual([404, rpc({ id: 1, error })]);
  });
});

test("in the newer era it goes by the body, and passes the mirrored headers on", async () => {
  const { seen, send } = await start();
  const headers = {
    "mcp-method": "tools/call",
    "mcp-name": "get_weather",
    "mcp-param-city": "Oslo",
    "x-remit-hold-seconds": "0",
  };
  const held = await (await send(callOf("send_invoice", { _meta: NEW_ERA }), { headers })).json();
  expect(held.result).toMatchObject({ isError: true, resultType: "complete" });
  expect(textOf(await (await send(callOf("get_weather", { _meta: NEW_ERA }), { headers })).json())).toBe(
    "done",
  );
  const mirrored = seen.map((request) =>
    ["mcp-method", "mcp-name", "mcp-param-city"].map((name) => request.headers[name]),
  );
  expect(mirrored).toEqual([
    ["tools/list", undefined, undefined],
    ["tools/call", "get_weather", "Oslo"],
  ]);
});

test("a list is filtered on any stream", async () => {
  const { remit, send } = await start(
    (response) => stream(response).end(event({ id: 1, result: { tools: TOOLS } })),
    { lists: false },
  );
  await remit.publish("mcp_tools:\n  - { tools: shop/*_*e, blocked: true }");
  for (const answer of [
    await send({ id: 1, method: "tools/list" }),
    await send(undefined, { method: "GET" }),
  ])
    expect(messagesIn(await answer.text())).toEqual([rpc({ id: 1, result: { tools: [TOOLS[0]] } })]);
});

describe("a held call", () => {
  test("sends progress, and then the server's answer on the same stream", async () => {
    const { remit, send } = await start();
    const answer = await send(callOf("send_invoice", { _meta: { progressToken: 1 } }));
    await remit.admin.ok.post(`/approvals/${(await waitingApproval(remit)).id}/approve`);
    const messages = messagesIn(await answer.text());
    expect(messages[0]).toMatchObject({ method: "notifications/progress", params: { progressToken: 1 } });
    expect(messages.at(-1)).toEqual(rpc({ id: 1, result: said("done") }));
  });

  test.each(["disconnects", "cancels", "ends its session"])(
    "is not forwarded once its client %s",
    async (how) => {
      const { remit, send, calls } = await start((response) => response.writeHead(202).end());
      const [leaving, headers] = [new AbortController(), { "mcp-session-id": "s1" }];
      const held = send(callOf("send_invoice"), { headers, signal: leaving.signal }).then(
        (answer) => answer.text(),
        () => "",
      );
      const { id } = await waitingApproval(remit);
      if (how === "disconnects") leaving.abort();
      else if (how === "cancels")
        await send({ method: "notifications/cancelled", params: { requestId: 1 } }, { headers });
      else await send(undefined, { method: "DELETE", headers });
      expect(await held).toBe("");
      await eventually(async () =>
        expect((await remit.admin.ok.get(`/approvals/${id}`)).status).toBe("withdrawn"),
      );
      expect(await remit.admin.post(`/approvals/${id}/approve`)).toMatchObject(
        problem(409, "already_decided"),
      );
      expect(calls()).toEqual([]);
    },
  );
});

test("a client that leaves ends the server's stream", async () => {
  let upstream;
  const { send } = await start((response) => stream((upstream = response)).flushHeaders());
  await (await send(callOf("get_weather"))).body.cancel();
  await eventually(() => expect(upstream.destroyed).toBe(true));
});

test("a server's fault ends that call with a clear error", async () => {
  const faults = [
    [(response) => response.end("<html>Sign in</html>"), /not JSON-RPC/],
    [(response) => response.end('{"ok":true}'), /not JSON-RPC/],
    [(response) => response.end(), /not JSON-RPC/],
    [(response) => json(response, { id: 2, result: {} }), /not JSON-RPC/],
    [(response) => response.writeHead(307, { location: "/other" }).end(), /redirect/],
    [(response) => response.destroy(), /cannot be reached/],
    [(response) => stream(response).end(), /closed its stream without an answer/],
    [(response) => stream(response).end("data: junk\n\n"), /not JSON-RPC/],
    [(response) => stream(response).write('data: {"jsonrpc"', () => response.destroy()), /broke off/],
  ];
  const { remit, send } = await start((response, { params }) => faults[params.arguments.index][0](response));
  for (const [index, [, cause]] of faults.entries()) {
    const text = await (await send(callOf("get_weather", { arguments: { index } }))).text();
    const message = expect.stringMatching(cause);
    expect(messagesIn(text)[0] ?? JSON.parse(text), String(cause)).toEqual(
      rpc({ id: 1, error: { code: -32603, message } }),
    );
  }
  await eventually(async () =>
    expect((await actionsOf(remit)).map(({ result }) => result?.ok)).toEqual(faults.map(() => false)),
  );
});

test("a bad request gets JSON-RPC's own error, and reaches no server", async () => {
  const { remit, seen, send } = await start();
  const ping = { id: 1, method: "ping" };
  const cases = [
    ["{", {}, 400, -32700],
    ["[]", {}, 400, -32600],
    [{ method: "tools/call", params: { name: "get_weather" } }, {}, 400, -32600],
    [" ".repeat(34_000_000), {}, 413, -32600],
    [ping, { headers: { authorization: "Bearer wrong" } }, 401, -32600],
    [ping, { headers: { authorization: `Bearer ${remit.admin.secret}` } }, 403, -32600],
    [ping, { headers: { "x-remit-hold-seconds": "soon" } }, 400, -32600],
    [ping, { path: "other" }, 404, -32600],
    [ping, { path: "shop/admin" }, 404, -32600],
  ];
  for (const [members, options, status, code] of cases) {
    const answer = await send(members, options);
    expect([answer.status, (await answer.json()).error.code], JSON.stringify(options)).toEqual([
      status,
      code,
    ]);
  }
  expect((await send(ping, { headers: { origin: "https://evil.example" } })).status).toBe(403);
  await remit.admin.ok.post("/mcp/upstreams/shop/delete");
  expect((await send(ping)).status).toBe(404);
  expect(seen).toEqual([]);
});

test("a server is registered only with a usable address, and no credential in the clear", async () => {
  const { admin } = await startInstallation();
  for (const body of [
    { name: "a/b", url: "https://mcp.example.com" },
    { name: "a", url: "file:///etc/passwd" },
    { name: "a", url: "http://mcp.example.com", headers: { authorization: "Bearer x" } },
    { name: "a", url: "https://mcp.example.com", headers: { a: "b\r\nc: d" } },
    { name: "a", url: "https://mcp.example.com", headers: { Host: "b" } },
  ])
    expect(await admin.post("/mcp/upstreams", body), JSON.stringify(body)).toMatchObject(
      problem(400, "invalid_input"),
    );
});

test("the agent's key reaches the server under no header's name", async () => {
  const { remit, seen, send } = await start();
  const { secret } = remit.agent;
  for (const headers of [{ "x-remit-key": secret }, { "api-key": secret }])
    expect((await send(callOf("get_weather"), { headers })).status).toBe(200);
  expect(JSON.stringify(seen)).not.toContain(secret);
});

test("without sessions, a cancellation reaches only its own agent session, and its call is answered", async () => {
  const { remit, send, calls } = await start();
  const as = (session) => ({ headers: { "x-remit-session": session } });
  const [cancelled, other] = ["a", "b"].map((session) => send(callOf("send_invoice"), as(session)));
  const pending = async () => (await remit.admin.ok.get("/approvals?status=pending")).items;
  await eventually(async () => expect(await pending()).toHaveLength(2));
  await send({ method: "notifications/cancelled", params: { requestId: 1 } }, as("a"));
  expect(textOf(await (await cancelled).json())).toContain("was cancelled");
  await eventually(async () => expect(await pending()).toHaveLength(1));
  await remit.admin.ok.post(`/approvals/${(await pending())[0].id}/approve`);
  expect(textOf(await (await other).json())).toBe("done");
  expect(calls()).toHaveLength(1);
});
