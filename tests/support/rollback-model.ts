import { chmodSync, lstatSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { command, fileAction } from "./actions";
import { startInstallation } from "./installation";
import { readTree } from "./tree";

// So few names that edits keep running into one another.
const somePath = fc
  .array(fc.constantFrom("a", "b", "c d"), { minLength: 1, maxLength: 3 })
  .map((names) => names.join("/"));
const edit = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({
      kind: fc.constant("write"),
      path: somePath,
      bytes: fc.uint8Array({ maxLength: 2 }),
    }),
  },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant("remove"), path: somePath }) },
  fc.record({ kind: fc.constant("folder"), path: somePath }),
  fc.record({ kind: fc.constant("link"), path: somePath, target: somePath }),
  fc.record({ kind: fc.constant("mode"), path: somePath, mode: fc.constantFrom(0o700, 0o755, 0o750) }),
  fc.record({ kind: fc.constant("move"), path: somePath, to: somePath }),
);
const edits = (maxLength) => fc.array(edit, { minLength: 1, maxLength, size: "max" });
const story = fc.record({
  start: edits(8),
  turns: fc.array(fc.record({ who: fc.constantFrom("agent", "agent", "person"), edits: edits(3) }), {
    minLength: 1,
    maxLength: 8,
    size: "max",
  }),
  backTo: fc.option(fc.nat(), { freq: 2 }),
});

const above = (name) => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));
const isFolder = (state) => state?.startsWith("folder") ?? false;

/** Clears the way to a path, so that no edit ever goes through a link. */
function makeWay(root, name) {
  for (const folder of above(name).map((each) => path.join(root, each))) {
    if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) continue;
    rmSync(folder, { force: true });
    mkdirSync(folder);
  }
  return path.join(root, name);
}

function apply(root, { kind, path: name, bytes, target, mode, to }) {
  const state = readTree(root)[name];
  const cleared = (each) => (
    rmSync(makeWay(root, each), { recursive: true, force: true }),
    path.join(root, each)
  );
  if (kind === "write")
    writeFileSync(state?.startsWith("file") ? path.join(root, name) : cleared(name), bytes);
  if (kind === "folder") mkdirSync(cleared(name));
  if (kind === "link") symlinkSync(target, cleared(name));
  if (!state) return;
  if (kind === "remove") cleared(name);
  if (kind === "mode" && !state.startsWith("link")) chmodSync(path.join(root, name), mode);
  if (kind === "move" && ![...above(to), to].includes(name) && !above(name).includes(to))
    renameSync(path.join(root, name), cleared(to));
}

/** The promise, from whole trees before and after each action, with no hashes or store. */
function expectedTree(actions, now) {
  const tree = { ...now };
  const wanted = new Map();
  const changedSince = [];
  const names = [...new Set(actions.flatMap((trees) => trees.flatMap(Object.keys)))].sort();
  for (const name of names) {
    const history = actions
      .map(([before, after]) => [before[name], after[name]])
      .filter(([before, after]) => before !== after);
    if (history.length === 0) continue;
    if (history.at(-1)[1] !== now[name]) changedSince.push(name);
    let state = now[name];
    while (history.length > 0 && history.at(-1)[1] === state) [state] = history.pop();
    if (state !== now[name]) wanted.set(name, state);
  }
  const holdsSomething = (name) => Object.keys(tree).some((other) => other.startsWith(`${name}/`));
  for (const [name, state] of [...wanted].reverse()) {
    if (isFolder(state)) continue;
    if (holdsSomething(name)) wanted.delete(name);
    else if (state === undefined) delete tree[name];
  }
  for (const [name, state] of wanted) {
    if (
      state === undefined ||
      above(name).some((folder) =>
        tree[folder]
          ? !isFolder(tree[folder])
          : !now[folder] && !wanted.has(folder) && changedSince.includes(folder),
      )
    )
      continue;
    for (const folder of above(name)) tree[folder] ??= isFolder(now[folder]) ? now[folder] : "folder 755";
    tree[name] = state;
  }
  return { tree, changedSince };
}

/** Mixes an agent's random actions with a person's edits, through a real server, and rolls each run back. */
export async function checkRollbackAgainstModel({ numRuns, seed }) {
  const { agent, admin, scratch } = await startInstallation();
  const seen = { runs: 0, restored: 0, conflicts: 0 };

  async function run({ start, turns, backTo }) {
    const workspace = scratch.at("roots", `run-${++seen.runs}`);
    mkdirSync(workspace);
    for (const each of start) apply(workspace, each);
    const intent = await agent.open("Tidy up the code", { workspace });
    const actions = [];
    for (const { who, edits } of turns) {
      const before = readTree(workspace);
      const [{ kind, path: name }] = edits;
      const isPlain =
        kind === "write" && ![...above(name), name].some((each) => before[each]?.startsWith("link"));
      const verdict =
        who === "agent" &&
        (await agent.act(intent, isPlain ? fileAction("write", name) : command("./tidy.sh")));
      for (const each of edits) apply(workspace, each);
      if (!verdict) continue;
      await agent.ok.post(`/actions/${verdict.id}/result`, { ok: true });
      actions.push({ id: verdict.id, trees: [before, readTree(workspace)] });
    }
    const undone = actions.slice(backTo === null ? 0 : backTo % Math.max(actions.length, 1));
    const now = readTree(workspace);
    const { tree, changedSince } = expectedTree(
      undone.map(({ trees }) => trees),
      now,
    );

    const choices = { toActionId: backTo === null ? undefined : undone[0]?.id };
    const preview = await admin.ok.post(`/intents/${intent.id}/rollback`, { ...choices, preview: true });
    const { id, restored, conflicts, verified } = await admin.ok.post(
      `/intents/${intent.id}/rollback`,
      choices,
    );
    expect(readTree(workspace)).toEqual(tree);
    expect({ restored, conflicts, verified }).toEqual({
      restored: preview.restored,
      conflicts: preview.conflicts,
      verified: true,
    });
    for (const name of changedSince) {
      expect(restored).not.toContain(name);
      expect(conflicts.some((listed) => `${listed}/`.startsWith(`${name}/`))).toBe(true);
    }

    await admin.ok.post(`/rollbacks/${id}/undo`);
    expect(readTree(workspace)).toEqual(now);
    seen.restored += Number(restored.length > 0);
    seen.conflicts += Number(conflicts.length > 0);
    rmSync(workspace, { recursive: true });
  }

  await fc.assert(fc.asyncProperty(story, run), { numRuns, seed });
  // The stories must reach what they are meant to test.
  expect(seen.restored).toBeGreaterThan(numRuns / 2);
  expect(seen.conflicts).toBeGreaterThan(numRuns / 20);
}
