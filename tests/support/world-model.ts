import { execFileSync } from "node:child_process";
import { onTestFinished } from "vitest";
import { startInstallation } from "./installation";
import { scratchFolder } from "./scratch";

export const LEDGER_RULE = `  - id: INV-100
    description: Ledger files are never changed by an agent
    enforce:
      when: effects.exists(e, e.access != "read" && e.touches("**/*.ledger"))
      examples: { matches: ["rm books/2026.ledger"] }
`;

export const proseRule = (id, description = `Rule ${id} holds`) =>
  `  - id: ${id}\n    description: ${description}\n`;

/** A model's text, with `rules` before its other invariants. */
export const withRules = (yaml, ...rules) => yaml.replace(/^invariants:\n/m, (head) => head + rules.join(""));

/** Proposes a change as the engineer, and approves it as the admin. */
export async function enact({ owner, admin }, change_type, proposed_change, more = {}) {
  const request = { change_type, proposed_change, evidence: ["docs/billing.md"], ...more };
  const { approvalId } = await owner.ok.post("/world-model/changes", request);
  await admin.ok.post(`/approvals/${approvalId}/approve`);
}

export const addRule = (remit, id, description = `Rule ${id} holds`, more = {}) =>
  enact(remit, "add_invariant", { invariant: { id, description, ...more } });

/** An installation with a watched file that is not there yet, a git mirror, or both. They lie in `folder`. */
export async function startSynced({ reload = undefined, mirrored = false }) {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const [file, mirror] = [folder.at("policy", "model.yaml"), folder.at("mirror")];
  const remit = await startInstallation({
    env: {
      ...(reload && { REMIT_WORLD_MODEL_FILE: file, REMIT_WORLD_MODEL_RELOAD: reload }),
      ...(mirrored && { REMIT_WORLD_MODEL_GIT: mirror }),
    },
  });
  const { admin } = remit;
  const gitEnv = { PATH: process.env.PATH, HOME: folder.root };
  return {
    ...remit,
    folder,
    file,
    mirror,
    git: (...args) => execFileSync("git", args, { cwd: mirror, env: gitEnv, encoding: "utf8" }),
    sync: () => admin.ok.get("/world-model/sync"),
    model: () => admin.ok.get("/world-model"),
    changes: async () => (await admin.ok.get("/world-model/changes")).items.toReversed(),
  };
}
