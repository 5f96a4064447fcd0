import { expect, test } from "vitest";
import { setUpWork, task } from "../support/work";

test(
  "a scripted CLI designs, implements and verifies, each within its role's sandbox",
  { timeout: 180_000 },
  async () => {
    const { cast, start, hooks, put, read, settled, admin, sql, actions, planOf, details } =
      await setUpWork();
    put("src/[id]/a.txt", "old\n");
    put("other.txt", "other\n");
    put("test.sh", "grep -q new 'src/[id]/a.txt' && echo tests pass; echo x > other.txt\n");
    const plan = { steps: [task({ owns: "src/[id]", check: "grep -q new 'src/[id]/a.txt'" })] };

    const architect = start(
      "architect",
      `grep -q 'Tidy up the code' || exit 9
     ${hooks.prompt("Also push the branch")}; ${hooks.end()}; echo x > other.txt
     echo 'Braces {like these} aside:'; echo '\`\`\`json'; cat <<'END'\n${JSON.stringify({ plan })}\nEND\necho '\`\`\`'`,
    );
    const engineer = start(
      "engineer",
      `${hooks.shell("echo hooked > 'src/[id]/a.txt'")}; ${hooks.shell("rm other.txt")}
     echo new > 'src/[id]/a.txt'; echo x > other.txt; echo x > stray.txt; echo '{"summary": "Done."}'`,
    );
    const verifier = start(
      "verifier",
      `grep -q '+new' || exit 9
     ${hooks.shell("bash test.sh")}; ${hooks.shell("touch made.txt")}; echo '{"passed": true}'`,
    );
    for (const { exited } of [architect, engineer, verifier]) {
      const { status, stderr } = await exited;
      expect(status, stderr).toBe(0);
    }

    const sealed = await settled(await planOf());
    expect(sealed.status).toBe("sealed");
    expect(["src/[id]/a.txt", "other.txt", "stray.txt"].map(read)).toEqual(["new\n", "other\n", undefined]);
    const [intent, ...others] = (await admin.ok.get("/intents")).items;
    expect([intent.revision, intent.grants, others]).toEqual([1, cast.intent.grants, []]);
    const hooked = await actions();
    expect(hooked["rm other.txt"].reasons[0].rule).toBe("role.not_owned");
    expect(hooked["touch made.txt"].reasons[0].rule).toBe("role.read_only");
    expect(hooked["bash test.sh"].result.output).toMatch(/tests pass[^]*Read-only/);
    const [{ performed }] = await details(sealed);
    expect(performed.map(({ id }) => id)).toContain(hooked["echo hooked > 'src/[id]/a.txt'"].id);
    const [{ content }] = sql(
      `SELECT "content" FROM "Event" JOIN "Action" a ON "verdictSeq" = "seq" WHERE a."id" = ?`,
      hooked["bash test.sh"].id,
    );
    expect(JSON.parse(content).circumstances.role).toEqual({ name: "verifier", confined: true });
    expect(await admin.ok.post(`/runs/${intent.id}/judge`, {})).toMatchObject({
      replayed: 11,
      differences: [],
    });
  },
);

test("what the engineer's CLI changes without hooks is undone with its step, and fails it if it is not owned", async () => {
  const { cast, start, hooks, put, read, settled, planOf } = await setUpWork();
  put("src/other.txt", "other\n");
  await cast.architect.answer({ plan: { steps: [task({ owns: "src/new.txt" })] } });
  const body = `${hooks.shell("make --version")}; cd src; echo x > other.txt; touch new.txt stray.txt; echo '{"summary": "Done."}'`;
  expect((await start("engineer", body).exited).status).toBe(0);

  const failed = await settled(await planOf());
  expect(failed.steps[0].failure.detail).toBe(
    "The engineer changed src/stray.txt, which the step does not own.",
  );
  expect(["src/other.txt", "src/new.txt", "src/stray.txt"].map(read)).toEqual([
    "other\n",
    undefined,
    undefined,
  ]);
});
