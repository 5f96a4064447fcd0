import { execFile } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { promisify } from "node:util";
import { expect } from "vitest";
import { PROJECT_ROOT } from "../support/remit-process";

/** Makes a scratch folder resolve `remit-control` by name, to the built package. */
export function linkPackage(scratch) {
  mkdirSync(scratch.at("node_modules"));
  symlinkSync(PROJECT_ROOT, scratch.at("node_modules", "remit-control"));
}

export const runNode = (args, cwd, env = {}) => promisify(execFile)(process.execPath, args, { cwd, env });

export async function pendingApproval(person) {
  let items;
  await expect
    .poll(async () => ({ items } = await person.ok.get("/approvals?status=pending")).items.length, {
      timeout: 30_000,
    })
    .toBe(1);
  return items[0];
}

/** Oldest first, and each with its output, which a list leaves out. */
export async function actionsOf(caller, intent) {
  const { items } = await caller.ok.get(`/intents/${intent.id}/actions`);
  return Promise.all(items.toReversed().map(({ id }) => caller.ok.get(`/actions/${id}`)));
}
