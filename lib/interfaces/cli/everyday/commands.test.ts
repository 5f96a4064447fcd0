import { mkdirSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { command, fileAction } from "@/tests/support/actions";
import { startInstallation } from "@/tests/support/installation";
import { startService } from "@/tests/support/loopback-service";
import { runRemit } from "@/tests/support/remit-process";
import { terminalOf } from "@/tests/support/terminal";
import { startWork } from "@/tests/support/working-agent";
import { connectionFile, settingsFolder } from "../../hooks/saved-connection";

it("takes an intent from draft to done", async () => {
  const { url, admin, workspace, addPerson } = await startInstallation();
  const remit = terminalOf(url, admin);
  const place = ["--agent", "coder", "--workspace", workspace];
  const { id, ref, status } = await remit.json("intents", "create", "Fix the lint", ...place, "--draft");
  expect(status).toBe("draft");
  await remit.run("intent", "revise", ref, "Fix the lint and push the branch. Do not touch package.json.");
  const submitted = await remit.text("intents", "submit", id);
  expect(submitted).toMatch(/^Status +approval_pending\nWaits for +1 approval/m);
  expect(submitted).toMatch(/^Not granted .*push/im);
  expect(submitted).toMatch(/^Rules out +“Do not touch package\.json”/m);
  const { approvalId } = await admin.ok.get(`/intents/${id}`);
  expect(await remit.text("approvals", "show", approvalId)).toMatch(/^Would grant .*push/im);

  const operator = terminalOf(url, await addPerson("operator", "on call"));
  expect(await operator.text("intents", "approve", ref)).toMatch(
    /^Granted .*push[^]*^Approved .* by on call$/im,
  );
  expect(await remit.text("intents", "halt", ref, "--reason", "Too fast")).toMatch(/^Halted .*: Too fast$/m);
  expect(await remit.json("intents", "resume", ref)).toMatchObject({ halted: false });
  expect(await remit.json("intents", "complete", ref)).toMatchObject({ status: "completed" });
  expect(await remit.json("intents", "show", ref)).toEqual(await admin.ok.get(`/intents/${id}`));
});

it("filters and pages its lists", async () => {
  const { url, admin, agent, addAgent } = await startInstallation();
  const remit = terminalOf(url, admin);
  expect(await remit.text("approvals", "list")).toBe("Nothing waits for approval.\n");
  const first = await agent.open("Fix the tests", { sessionId: "chat" });
  const second = await (await addAgent({ name: "pusher" })).open("Push the branch");
  const refs = async (...flags) =>
    (await remit.json("intents", "list", ...flags)).items.map(({ ref }) => ref);
  expect(await refs("--agent", agent.id)).toEqual([first.ref]);
  expect(await refs("--session", "chat")).toEqual([first.ref]);
  expect(await refs("--risk", "medium")).toEqual([second.ref]);
  for (const status of ["approval_pending", "awaiting-approval", "Awaiting approval"])
    expect(await refs("--status", status)).toEqual([second.ref]);
  const page = await remit.text("intents", "list", "--limit", "1");
  expect(page).toMatch(new RegExp(`^REF +STATUS.*\n${second.ref} +approval_pending +medium +pusher`));
  expect(await refs(.../--cursor \S+/.exec(page)[0].split(" "))).toEqual([first.ref]);

  const held = await agent.act(first, command("git push --force origin main"));
  const ids = async (...flags) => (await remit.json("approvals", "list", ...flags)).items.map(({ id }) => id);
  expect(await ids("--intent", first.ref)).toEqual([held.approvalId]);
  expect(await ids("--risk", "high")).toEqual([held.approvalId]);
  expect(await ids("--kind", "intent")).toEqual([second.approvalId]);
  expect(await ids("--kind", "held-action", "--status", "waiting")).toEqual([held.approvalId]);
  expect(await remit.run("approvals", "list", "--risk", "grave")).toMatchObject({
    message: "--risk must be one of low, medium, high, critical.",
  });
  expect(await remit.json("intents", "reject", second.ref)).toMatchObject({ status: "rejected" });
  expect(await ids()).toEqual([held.approvalId]);
  expect(await ids("--status", "all")).toHaveLength(2);
  await remit.run("approvals", "refuse", held.approvalId, "--reason", "Not main");
  expect(await ids("--status", "refused", "--intent", first.ref)).toEqual([held.approvalId]);
  expect(await remit.text("agents", "list")).toMatch(
    /pusher +active[^]*coder +active +enforce +local +owner/,
  );
});

it("approves for the rest of an intent, refuses with a reason, and approves in an emergency", async () => {
  const { url, admin, agent, addAgent, addPerson } = await startInstallation();
  const remit = terminalOf(url, admin);
  const intent = await agent.open("Fix the tests");
  const push = command("git push origin fix");
  const { approvalId } = await agent.act(intent, push);
  const shown = await remit.text("approval", "show", approvalId);
  expect(shown).toMatch(/--for-intent, which also grants:\n.*push/i);
  const approve = ["approvals", "approve", approvalId, "--for-intent", "--subject-hash"];
  expect(await remit.json(...approve, "other")).toMatchObject({ code: "stale_approval" });
  expect(await remit.text(...approve, /^Subject hash +(\w+)$/m.exec(shown)[1])).toMatch(
    /^Status +approved by/m,
  );
  expect(await agent.act(intent, push)).toMatchObject({ decision: "allow" });

  const force = command("git push --force origin main");
  const refused = await agent.act(intent, force);
  await remit.run("approvals", "reject", refused.approvalId, "--reason", "Open a pull request");
  expect((await agent.ok.get(`/actions/${refused.id}`)).reasons[0].message).toContain("Open a pull request");

  const operator = await addPerson("operator");
  const own = await addAgent({ ownerId: operator.id });
  const urgent = await own.act(await own.open("Fix the tests"), force);
  const vote = (...flags) =>
    terminalOf(url, operator).text("approvals", "approve", urgent.approvalId, ...flags);
  expect(JSON.parse(await vote("--json"))).toMatchObject({ code: "separation_of_duties" });
  expect(await vote("--emergency", "--reason", "Outage")).toMatch(
    /^Votes .* approved \(emergency\): Outage$/m,
  );
});

it("shows an approver all of a command, and lets none of it act on the terminal", async () => {
  const { url, admin, agent } = await startInstallation();
  const padding = "x".repeat(5000);
  const text = `echo ${padding}; git push origin fix; echo ${padding}\nStatus  approved # \u001b[2K\r\u202e`;
  const intent = await agent.open("Fix the tests \u001b[2J");
  const { approvalId } = await agent.act(intent, command(text, { description: "Safe\nRisk low" }));
  const remit = terminalOf(url, admin);
  const shown = await remit.text("approvals", "show", approvalId);
  expect(shown).toContain(`│ echo ${padding}; git push origin fix; echo ${padding}\n`);
  expect(shown).toContain("│ Status  approved # \\u{1b}[2K\\u{d}\\u{202e}\n");
  expect(shown.match(/^(Status|Risk)\b/gm)).toEqual(["Status", "Risk"]);
  for (const args of [
    ["approvals", "list"],
    ["approvals", "list", "--json"],
    ["intents", "show", intent.ref],
  ]) {
    expect(shown + (await remit.text(...args))).not.toMatch(/(?!\n)\p{C}/u);
  }
});

it("exits 2 on bad input and 1 on a refusal, with the problem as JSON", async () => {
  const { url, admin, agent, addAgent } = await startInstallation();
  await addAgent();
  const { ref } = await agent.open("Fix the tests");
  const foreign = await startService((response) => response.end('{"ok": true}'));
  const down = await startService((response) => response.destroy());
  for (const [remit, args, status, code] of [
    [terminalOf(url, admin), ["intents", "list", "--status", "busy"], 2, "invalid_input"],
    [terminalOf(url, admin), ["intents", "list", "--limit", "many"], 2, "invalid_input"],
    [terminalOf(url, admin), ["intents", "list", "--agent", "coder"], 2, "invalid_input"],
    [terminalOf(url, admin), ["intents", "show", ""], 2, "invalid_input"],
    [terminalOf(url, admin), ["intents", "list", "--agent", "nobody"], 1, "not_found"],
    [terminalOf(url, admin), ["approvals", "show", "none"], 1, "not_found"],
    [terminalOf(url, admin), ["intents", "resume", ref], 1, "wrong_state"],
    [terminalOf(url, agent), ["intents", "approve", ref], 1, "forbidden"],
    [terminalOf(url, { secret: "wrong" }), ["agents", "list"], 1, "unauthenticated"],
    [terminalOf("nowhere", admin), ["agents", "list"], 2, "bad_settings"],
    [terminalOf(down.url, admin), ["agents", "list"], 1, "unreachable"],
    [terminalOf(foreign.url, admin), ["agents", "list"], 1, "bad_answer"],
    [terminalOf(foreign.url, admin), ["approvals", "approve", "any"], 1, "bad_answer"],
  ]) {
    const plain = await remit.run(...args);
    expect(plain, args.join(" ")).toMatchObject({ status, stdout: "" });
    expect(await remit.json(...args), args.join(" ")).toMatchObject({ code, detail: expect.any(String) });
  }
  expect(await terminalOf(url, admin).run("intents", "create", "Fix it")).toMatchObject({
    message: expect.stringMatching(/^--agent is required/),
  });
});

it("points to --url when the server to sign in to is not there", async () => {
  const down = await startService((response) => response.destroy());
  const { scratch } = await startInstallation();
  const { stderr } = await runRemit(["login", "--no-browser", "--url", down.url], { HOME: scratch.root })
    .exited;
  expect(stderr).toBe(`Remit cannot be reached at ${down.url}; start it, or give its address with --url.\n`);
});

it.each([
  ["intents", "--status", "draft, awaiting-approval, approved, running,"],
  ["plans", "--status", "being-designed"],
  ["approvals", "--status", "waiting, approved, refused,"],
  ["approvals", "--kind", "request, held-action,"],
])("offers the panel's words for %s %s", async (noun, flag, words) => {
  const { url, admin } = await startInstallation();
  expect((await terminalOf(url, admin).run(noun, "list", flag, "other")).message).toContain(words);
});

it("pauses and resumes one agent, or all", async () => {
  const { url, admin, agent } = await startInstallation();
  const remit = terminalOf(url, admin);
  const intent = await agent.open("Fix the tests");
  const decision = async () => (await agent.act(intent, command("git status"))).decision;
  for (const args of [["pause"], ["pause", "coder", "--all"], ["resume"]]) {
    expect(await remit.run(...args)).toMatchObject({ status: 2, message: expect.stringContaining("--all") });
  }
  expect(await decision()).toBe("allow");
  expect(await remit.text("pause", "coder", "--reason", "Looping")).toMatch(/^coder is paused/);
  expect(await decision()).toBe("deny");
  expect(await remit.text("agents", "list")).toMatch(/coder +paused/);
  expect(await remit.json("pause", "--all")).toMatchObject({ paused: true });
  expect(await remit.text("resume", agent.id)).toContain("remit resume --all");
  expect(await decision()).toBe("deny");
  expect(await remit.run("resume", "--all")).toMatchObject({ status: 0 });
  expect(await decision()).toBe("allow");
});

it("shows what an owner asks for their agent", async () => {
  const { url, admin, owner, workspace } = await startInstallation();
  const setup = { client: "codex", machine: "laptop", workspaces: [workspace], mode: "shadow" };
  await owner.ok.post("/me/agents", setup);
  const remit = terminalOf(url, admin);
  const [id] = /^\S+(?= +pending +agent .*shadow mode)/m.exec(await remit.text("approvals", "list"));
  const shown = await remit.text("approvals", "approve", id);
  expect(shown).toMatch(/^Status +approved[^]*^Mode +shadow/m);
  expect(shown).toContain(`│ ${workspace}\n`);
});

it("works as a program, with the saved sign-in", async () => {
  const { url, admin, agent, scratch } = await startInstallation();
  const { ref } = await agent.open("Fix the tests");
  mkdirSync(settingsFolder(scratch.root), { recursive: true });
  writeFileSync(connectionFile("person", scratch.root), JSON.stringify({ url, key: admin.secret }));
  const remit = (...args) => runRemit(args, { HOME: scratch.root }).exited;
  expect(
    await Promise.all([
      remit("intents", "list"),
      remit("intents", "list", "--limit", "0", "--json"),
      remit("approvals", "show", "--json"),
    ]),
  ).toMatchObject([
    { status: 0, stdout: expect.stringContaining(ref), stderr: "" },
    {
      status: 2,
      stdout: expect.stringContaining('"code":"invalid_input"'),
      stderr: expect.stringContaining("--limit"),
    },
    { status: 2, stdout: expect.stringContaining('"code":"bad_usage"') },
  ]);
});

it("previews a rollback unless told to go ahead, and undoes it", async () => {
  const { url, admin, intent, perform, put, read } = await startWork({ "a.txt": "0", "notes.md": "0" });
  await perform(fileAction("write", "a.txt"), () => put({ "a.txt": "1", "notes.md": "1" }));
  const remit = terminalOf(url, admin);
  expect(await remit.text("intents", "rollback", intent.ref)).toMatch(
    /^To restore +a\.txt\n +notes\.md \(observed.*Add --yes/s,
  );
  expect(await remit.run("intents", "rollback", intent.ref, "--yes", "--leave-out", "note.md")).toMatchObject(
    { status: 2 },
  );
  expect(read("a.txt")).toBe("1");
  const { id } = await remit.json("intents", "rollback", intent.ref, "--yes", "--leave-out", "notes.md");
  expect([read("a.txt"), read("notes.md")]).toEqual(["0", "1"]);
  expect(await remit.text("intents", "undo-rollback", id, "--yes")).toMatch(/^Restored +a\.txt$/m);
  expect(read("a.txt")).toBe("1");
});
