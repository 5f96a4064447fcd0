import { expect, test } from "vitest";
import { TERMINAL_SIGN_IN_MINUTES } from "@/lib/features/connections/terminal-sign-in";
import { command } from "../support/actions";
import { problem, startInstallation } from "../support/installation";

const REQUEST = {
  client: "codex",
  machine: "laptop",
  home: "/home/agent",
  sameMachine: true,
  trustPrompts: true,
};
const PLAIN = { location: "remote", mode: "enforce" };

test("an admin's agent on the server's machine is local, and anyone else's is remote and enforcing", async () => {
  const { admin, owner } = await startInstallation();
  expect(await admin.ok.post("/me/agents", { ...REQUEST, cwd: "/srv/shop", mode: "shadow" })).toEqual({
    agent: expect.objectContaining({
      location: "local",
      mode: "shadow",
      workspaces: ["/home/agent", "/srv/shop"],
    }),
    key: expect.any(String),
  });
  const { agent, approvalId } = await owner.ok.post("/me/agents", REQUEST);
  expect(agent).toMatchObject({
    ...PLAIN,
    name: "codex on laptop (owner)",
    ownerId: owner.id,
    workspaces: ["/"],
    trustPrompts: true,
  });
  expect(approvalId).toBeUndefined();
});

test("connecting again finds the same agent, with its pause, unless it is disabled", async () => {
  const { admin, owner, as } = await startInstallation();
  const { agent, key } = await owner.ok.post("/me/agents", REQUEST);
  await admin.ok.post(`/agents/${agent.id}/pause`);
  await as(key).ok.post("/me/disconnect");
  expect(await as(key).get("/me")).toMatchObject(problem(401, "unauthenticated"));
  const again = await owner.ok.post("/me/agents", { ...REQUEST, trustPrompts: false });
  expect(again.agent).toMatchObject({ id: agent.id, paused: true, trustPrompts: false });
  expect(await owner.post("/me/agents", { ...REQUEST, machine: "other" })).toMatchObject(
    problem(409, "wrong_state"),
  );
  await admin.ok.patch(`/agents/${agent.id}`, { disabled: true });
  expect(await owner.post("/me/agents", REQUEST)).toMatchObject(problem(409, "wrong_state"));
});

test("local roots and shadow mode wait for an admin, and for nobody else", async () => {
  const { admin, owner, addPerson, as, workspace } = await startInstallation();
  const wish = { ...REQUEST, location: "local", workspaces: [workspace], mode: "shadow" };
  const { agent, key, approvalId } = await owner.ok.post("/me/agents", wish);
  expect(agent).toMatchObject(PLAIN);
  expect((await owner.ok.post("/me/agents", wish)).approvalId).toBe(approvalId);
  const intent = await as(key).ok.post("/intents", { rawInput: "Fix it", workspace });
  const executed = await as(key).post(`/intents/${intent.id}/actions`, command("true", { execute: true }));
  expect(executed).toMatchObject(problem(409, "no_workspace_host"));

  for (const person of [owner, await addPerson("operator")]) {
    const answer = await person.post(`/approvals/${approvalId}/approve`, { emergency: true, reason: "Now" });
    expect(answer).toMatchObject(problem(403, "forbidden"));
  }
  await admin.ok.post(`/approvals/${approvalId}/approve`);
  expect(await owner.ok.get(`/agents/${agent.id}`)).toMatchObject({ location: "local", mode: "shadow" });
  expect((await owner.ok.get(`/intents/${intent.id}`)).status).toBe("completed");
  expect((await owner.ok.post("/me/agents", wish)).approvalId).toBeUndefined();

  const wider = await owner.ok.post("/me/agents", { ...wish, workspaces: [`${workspace}/link`] });
  const widest = await owner.ok.post("/me/agents", { ...wish, workspaces: ["/"] });
  expect((await admin.ok.get(`/approvals/${wider.approvalId}`)).status).toBe("withdrawn");
  await admin.ok.post(`/approvals/${widest.approvalId}/reject`);
  expect((await owner.ok.get(`/agents/${agent.id}`)).workspaces).toEqual([workspace]);
});

test("an agent in shadow mode gets no further folder without an admin", async () => {
  const { admin, owner } = await startInstallation();
  const { agent } = await owner.ok.post("/me/agents", REQUEST);
  await admin.ok.patch(`/agents/${agent.id}`, { mode: "shadow", workspaces: ["/srv/trial"] });
  expect(await owner.ok.post("/me/agents", { ...REQUEST, workspaces: ["/"] })).toMatchObject({
    agent: { workspaces: ["/srv/trial"] },
    approvalId: expect.any(String),
  });
});

test("going back to enforcing needs nobody, and takes back a request that still waits", async () => {
  const { admin, owner } = await startInstallation();
  const { approvalId } = await owner.ok.post("/me/agents", { ...REQUEST, mode: "shadow" });
  await admin.ok.post(`/approvals/${approvalId}/approve`);
  const both = await owner.ok.post("/me/agents", { ...REQUEST, mode: "enforce", location: "local" });
  expect(both).toMatchObject({ agent: PLAIN, approvalId: expect.any(String) });
  expect((await owner.ok.post("/me/agents", REQUEST)).approvalId).toBe(both.approvalId);
  expect((await owner.ok.post("/me/agents", { ...REQUEST, location: "remote" })).approvalId).toBeUndefined();
});

test("a terminal collects its key once, after a person confirms, and no secret is stored", async () => {
  const { owner, as, sql, url } = await startInstallation();
  const terminal = as(undefined);
  const { code, secret, ...started } = await terminal.ok.post("/sign-ins", {
    machine: "laptop",
    agent: REQUEST,
  });
  expect(started.url).toBe(`${url}/connect?code=${code}`);
  expect(await terminal.ok.post("/sign-ins/collect", { secret })).toEqual({ status: "pending" });
  expect(await terminal.post("/sign-ins/collect", { secret: code })).toMatchObject(
    problem(400, "rejected_link"),
  );

  const typed = code.toLowerCase().replace("-", "");
  expect(await owner.ok.get(`/sign-ins/${typed}`)).toMatchObject({
    code,
    agent: { now: PLAIN, trustPrompts: true },
  });
  await owner.ok.post(`/sign-ins/${code}/confirm`);
  expect(await owner.post(`/sign-ins/${code}/refuse`)).toMatchObject(problem(409, "already_decided"));
  expect(JSON.stringify(sql('SELECT * FROM "TerminalSignIn"'))).not.toContain(secret);

  const answers = await Promise.all([1, 2].map(() => terminal.post("/sign-ins/collect", { secret })));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 400]);
  const { key, agent } = answers.find(({ status }) => status === 200).body;
  expect(await as(key).ok.get("/me")).toMatchObject({ id: agent.id, role: "agent" });
});

test("a sign-in gives nothing when it is refused, has expired, or its person may not have it", async () => {
  const { admin, owner, as, addPerson, passSeconds } = await startInstallation();
  const terminal = as(undefined);
  const begin = (agent?) => terminal.ok.post("/sign-ins", { machine: "laptop", agent });
  const collect = async ({ secret }) => (await terminal.post("/sign-ins/collect", { secret })).body;
  const [refused, late, forAuditor, ofDisabled, login] = [
    await begin(),
    await begin(),
    await begin(REQUEST),
    await begin(),
    await begin(),
  ];

  await owner.ok.post(`/sign-ins/${refused.code}/refuse`);
  expect(await collect(refused)).toEqual({ status: "refused" });
  const auditor = await addPerson("auditor");
  expect(await auditor.post(`/sign-ins/${forAuditor.code}/confirm`)).toMatchObject(problem(403, "forbidden"));
  await auditor.ok.post(`/sign-ins/${ofDisabled.code}/confirm`);
  await admin.ok.patch(`/users/${auditor.id}`, { disabled: true });
  expect(await collect(ofDisabled)).toEqual({ status: "refused" });

  for (const { code } of [login, late]) await owner.ok.post(`/sign-ins/${code}/confirm`);
  expect(await as((await collect(login)).key).ok.get("/me")).toMatchObject({ id: owner.id });
  passSeconds(TERMINAL_SIGN_IN_MINUTES * 60);
  expect((await collect(late)).code).toBe("rejected_link");
});
