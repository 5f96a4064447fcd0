import { generateKeyPairSync, sign } from "node:crypto";
import { expect, it } from "vitest";
import { canonicalJson } from "@/lib/platform/hashing";
import { fileAction } from "@/tests/support/actions";
import { startPlanning, writing } from "@/tests/support/plans";
import { read, write } from "@/tests/support/sandboxed";
import { terminalOf } from "@/tests/support/terminal";

async function setUp() {
  const remit = await startPlanning();
  const terminal = terminalOf(remit.url, remit.admin);
  const { ref } = await remit.agent.open("Tidy up the code");
  const file = (content, name = "plan.yaml") => write(remit.scratch.at(name), content);
  const submit = (content, ...flags) => terminal.run("plans", "submit", ref, file(content), ...flags);
  return { ...remit, terminal, ref, file, submit };
}

const GREETING = `title: Greet
steps:
  - id: greet
    owns: [hello.txt]
    actions:
      - echo hello | tee hello.txt
    check: grep -q hello hello.txt
`;

it("previews a plan, runs it, and saves a seal that is checked offline", async () => {
  const { terminal, submit, ref, file, scratch, admin, ...remit } = await setUp();
  expect((await submit(GREETING, "--preview")).stdout).toMatch(/would run at once[^]*^Action +│ echo hello/m);
  expect(await terminal.text("plans", "list")).toBe("There are no such plans.\n");

  const asWindowsSavesIt = Buffer.from(`\uFEFF${GREETING.replaceAll("\n", "\r\n")}`, "utf16le");
  const { id, status } = JSON.parse((await submit(asWindowsSavesIt, "--wait", "--json")).stdout);
  expect([status, remit.read("hello.txt")]).toEqual(["sealed", "hello\n"]);
  expect(await terminal.text("plans", "list", "--intent", ref)).toMatch(/sealed +low .* 1 done .* Greet$/m);
  expect(await terminal.text("plans", "show", id)).not.toMatch(/^Output/m);
  expect(await terminal.text("plans", "show", id, "--outputs")).toMatch(/^Output +│ hello$/m);
  expect(await terminal.text("intents", "show", ref)).toMatch(/^Stage +SEAL\nPlans .* sealed: Greet$/m);

  const saved = scratch.at("seal.json");
  await terminal.run("plans", "seal", id, saved);
  expect(await terminal.run("plans", "seal", id, file("mine", "other"))).toMatchObject({ status: 1 });
  expect(read(scratch.at("other"))).toBe("mine");
  const trusted = ["--public-key", file(JSON.stringify(await admin.ok.get("/audit/verify")), "key.json")];
  const offline = terminalOf("", { secret: "" });
  expect(await offline.text("plans", "verify", saved)).toMatch(/^Seal +valid[^]*does not show who signed/);
  expect(await offline.text("plans", "verify", saved, ...trusted)).toContain("the key that you gave");

  async function faultsAfter(change, ...flags) {
    const seal = JSON.parse(read(saved));
    change(seal);
    const run = await offline.run(
      "plans",
      "verify",
      file(JSON.stringify(seal), "changed"),
      "--json",
      ...flags,
    );
    return [run.status, ...JSON.parse(run.stdout).faults.map(({ part }) => part)];
  }
  expect(await faultsAfter((seal) => (seal.plan.steps[0].extra = 1))).toEqual([1, "plan"]);
  expect(await faultsAfter((seal) => seal.evidence.pop() && seal.diffs.pop())).toEqual([
    1,
    "evidence",
    "diffs",
  ]);
  expect(await faultsAfter((seal) => (seal.statement.note = "x"))).toEqual([1, "signature"]);
  function signAnew(seal) {
    const { publicKey, privateKey } = generateKeyPairSync("ed25519");
    seal.publicKey = publicKey.export({ type: "spki", format: "pem" });
    seal.signature = sign(null, Buffer.from(canonicalJson(seal.statement)), privateKey).toString("base64");
  }
  expect(await faultsAfter(signAnew, ...trusted)).toEqual([1, "publicKey", "signature"]);
  expect(await offline.run("plans", "verify", file("{}", "empty"))).toMatchObject({ status: 2 });
  expect(await offline.run("plans", "verify", saved, "--public-key", file("x", "k"))).toMatchObject({
    status: 2,
  });
});

it("names the cause and the line of a fault in the file, and submits nothing", async () => {
  const { submit, terminal } = await setUp();
  const faults = [
    [GREETING.replace("    owns", "\towns"), /plan\.yaml:4: .*tab/],
    [GREETING.replace("owns", "own"), /plan\.yaml:4: steps\.0: .*"own"/],
    [GREETING.replace("-q hello", "-q “hello”"), /plan\.yaml:7: .*curly quotes/],
    [`${GREETING}  - id: next\n    needs: gone\n    check: ls\n`, /plan\.yaml:8: Step “next” needs “gone”/],
    [`id: INT-20270104-009\n${GREETING}`, /plan\.yaml:1: .*"id"/],
    ['// Mine\n{\n"steps": []\n}', /plan\.yaml:1: This is a comment/],
    ["- id: greet", /under `steps`/],
  ];
  for (const [content, message] of faults)
    expect(await submit(content)).toMatchObject({ status: 2, message: expect.stringMatching(message) });
  expect((await terminal.json("plans", "list")).items).toEqual([]);
  const meant = GREETING.replace("Greet", "The “greeting”").replace("-q hello", "-q '“hello”'");
  expect(await submit(meant, "--preview")).toMatchObject({ status: 0 });
});

it("shows an approver every action exactly, in text that cannot steer the terminal", async () => {
  const { submit, terminal } = await setUp();
  const long = `${"filler\n".repeat(3000)}the last line\u001b[2J`;
  const steps = [
    writing("notes", { actions: [fileAction("write", "notes.txt", long)] }),
    ...Array.from({ length: 101 }, (_, n) => ({ id: `look-${n}`, check: fileAction("read", "notes.txt") })),
    {
      id: "push",
      title: "Push\nStatus sealed",
      actions: "git push",
      check: "git status",
      undo: "echo undone",
    },
  ];
  const { id, approvalId } = JSON.parse(
    (await submit(JSON.stringify({ steps }, null, "\t"), "--json")).stdout,
  );
  const shown = await terminal.text("plans", "show", id);
  expect(shown).toContain("the last line\\u{1b}[2J");
  expect(shown).toMatch(/^Action +│ git push\nJudged +needs approval[^]*^Undo +│ echo undone$/m);
  expect(shown).toContain(`remit approvals approve ${approvalId}`);
  expect(shown.match(/^Status/gm)).toHaveLength(1);
  expect((await terminal.json("plans", "show", id, "--step", "push")).details).toMatchObject([
    { id: "push" },
  ]);
  expect(await terminal.run("plans", "show", id, "--step", "gone")).toMatchObject({ status: 1 });
  expect(await terminal.json("plans", "cancel", id, "--wait")).toMatchObject({ status: "cancelled" });
});

it("exits with 1 for a plan that fails, and retries and skips its steps", async () => {
  const { submit, terminal, put } = await setUp();
  const steps = [
    { id: "first", check: "test -e ready" },
    { id: "second", needs: "first", check: "false" },
  ];
  const failed = await submit(JSON.stringify({ steps }), "--wait");
  expect(failed).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/first \(failed\)\nFailure +fatal/),
  });
  const [{ id }] = (await terminal.json("plans", "list")).items;
  put("ready");
  expect((await terminal.json("plans", "retry", id, "first", "--wait")).progress).toEqual({
    done: 1,
    failed: 1,
  });
  expect(await terminal.run("plans", "skip", id, "second", "--reason", "Known", "--wait")).toMatchObject({
    status: 0,
  });
  expect(await terminal.text("plans", "show", id)).toMatch(/^Skipped +by .*: Known$/m);
});

it("names roles, for an open intent or a new one", async () => {
  const { terminal, ref, addAgent, workspace } = await setUp();
  for (const name of ["ada", "vera"]) await addAgent({ name });
  const roles = ["--architect", "ada", "--engineer", "coder", "--verifier", "vera"];
  expect(await terminal.run("intents", "roles", ref, ...roles.slice(0, 4))).toMatchObject({ status: 2 });
  const cast =
    /^Stage +REASON\nRoles +architect: ada\n +engineer: coder\n +verifier: vera\nPlans .* designing/m;
  expect(await terminal.text("intents", "roles", ref, ...roles)).toMatch(cast);
  expect(
    await terminal.text("intents", "create", "Fix the lint", "--workspace", workspace, ...roles),
  ).toMatch(cast);
});
