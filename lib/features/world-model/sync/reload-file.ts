import { writeRequestSchema } from "../../../engine/world-model/changes/request";
import { describeErrors, isError } from "../../../engine/world-model/problem";
import type { ChangeRow, Db, WorldModelRow } from "../../../platform/database/client";
import { RemitError } from "../../../platform/errors";
import { sha256 } from "../../../platform/hashing";
import type { Services } from "../../services";
import { SYSTEM } from "../../use-case/actor";
import { dropChange } from "../changes/change-store";
import { proposeForRemit } from "../changes/propose-change";
import { currentNumber, currentVersion } from "../current-world-model";
import { describeInstallation } from "../installation";
import { unstamped } from "../unstamped";
import { inspector } from "../worker/threads";
import { findDoubt } from "./find-doubt";
import type { FileStatus, Save, WatchedFile } from "./sync-state";

type FileChange = Pick<ChangeRow, "id" | "ref" | "status" | "topic" | "newNumber">;
const select = { id: true, ref: true, status: true, topic: true, newNumber: true } as const;

const IN_FORCE: FileStatus = { state: "in_force", message: "It says what the model in force does." };
const PULL_AGAIN = "Run `remit world-model pull`, and edit that text.";
const BEHIND: FileStatus = {
  state: "behind",
  message: `The model has been changed elsewhere since. ${PULL_AGAIN}`,
};

/**
 * The request that already answers for this content: the file's latest, or one that a person refused. Content that
 * the file goes back to after holding something else is a new wish, as with `git revert`.
 */
async function findEarlier(db: Db, topic: string): Promise<FileChange | null> {
  const newest = { orderBy: { id: "desc" }, select } as const;
  const latest = await db.worldModelChange.findFirst({ where: { source: "file" }, ...newest });
  if (latest?.topic === topic && latest.status !== "withdrawn") return latest;
  return db.worldModelChange.findFirst({ where: { topic, status: "rejected" }, ...newest });
}

async function statusOf(db: Db, { id, ref, status, newNumber }: FileChange): Promise<FileStatus> {
  const change = { id, ref };
  switch (status) {
    case "pending":
      return { change, state: status, message: `It waits for approval as ${ref}.` };
    case "rejected":
    case "expired": {
      const fate = status === "rejected" ? "was refused" : "expired";
      return { change, state: status, message: `${ref} ${fate}. Change the file to propose it again.` };
    }
    case "applied":
      return { change, ...(newNumber === (await currentNumber(db)) ? IN_FORCE : BEHIND) };
    default:
      return { change, state: "stale", message: `Another change came before ${ref}. ${PULL_AGAIN}` };
  }
}

async function withdrawOthers({ db, writer }: Services, topic: string): Promise<void> {
  const where = { source: "file", status: "pending", topic: { not: topic } };
  if ((await db.worldModelChange.count({ where })) === 0) return;
  await writer.commit(async (tx) => {
    const reason = "The file has been saved again since.";
    for (const change of await tx.db.worldModelChange.findMany({ where, omit: { draft: true } }))
      await dropChange(tx, change, { status: "withdrawn", actorId: SYSTEM, reason });
  });
}

/**
 * A version that the file's author cannot have seen: after the one that it states, and not made from the file.
 * A file that states no version of this server's has seen only the first.
 */
async function findUnseen(
  db: Db,
  stated: string | undefined,
  base: WorldModelRow,
): Promise<string | undefined> {
  const versions = await db.worldModel.findMany({ omit: { yaml: true }, orderBy: { number: "desc" } });
  const seen = versions.find(({ version }) => version === stated)?.number ?? 1;
  const own = await db.worldModelChange.findMany({
    where: { source: "file", newNumber: { gt: seen } },
    select: { newNumber: true },
  });
  const fromFile = new Set(own.map(({ newNumber }) => newNumber));
  return versions.find(({ number }) => number > seen && number <= base.number && !fromFile.has(number))
    ?.version;
}

async function reload(services: Services, file: WatchedFile, save: Save, hash: string): Promise<FileStatus> {
  const { db } = services;
  const { yaml } = save;
  const topic = `file:${hash}`;
  await withdrawOthers(services, topic);
  const earlier = await findEarlier(db, topic);
  const base = await currentVersion(db);
  const isInForce = unstamped(yaml) === unstamped(base.yaml);
  if (earlier && (!isInForce || earlier.newNumber === base.number)) return statusOf(db, earlier);
  if (isInForce) return IN_FORCE;

  const setting = { base: base.yaml, now: services.now(), installation: await describeInstallation(db) };
  const { valid, problems, outline } = await inspector.inspect(yaml, setting);
  if (!valid)
    return { state: "invalid", message: describeErrors(problems), problems: problems.filter(isError) };
  const stated = outline?.version;
  const source = stated === undefined ? null : await db.worldModel.findFirst({ where: { version: stated } });
  const unseen = await findUnseen(db, stated, base);
  if (unseen !== undefined) {
    if (source && unstamped(source.yaml) === unstamped(yaml)) return BEHIND;
    const message = `It would undo version ${unseen}, which was made elsewhere. ${PULL_AGAIN} To replace that on purpose, set the file's version to "${base.version}".`;
    return { state: "stale", message };
  }

  const doubt = await findDoubt(db, save, base, source);
  const request = writeRequestSchema.parse({
    change_type: "replace_model",
    proposed_change: { yaml },
    change_description: `The watched file was saved. ${doubt ?? ""}`,
    evidence: [{ type: "watched_file", document: file.path, sha256: hash, stated_version: stated }],
    // So that a change which lands from here on is not undone either.
    base_version: base.version,
  });
  const origin = { source: "file", topic, atOnce: file.reload === "apply" && doubt === undefined } as const;
  const { id } = await proposeForRemit(services, request, origin);
  return statusOf(db, await db.worldModelChange.findUniqueOrThrow({ where: { id }, select }));
}

/** Proposes the file's text if that is due, and says how it stands. Repeating it has no further effect. */
export async function reloadFile(services: Services, file: WatchedFile, save: Save): Promise<FileStatus> {
  const hash = sha256(save.yaml);
  try {
    return { ...(await reload(services, file, save, hash)), hash };
  } catch (error) {
    if (!(error instanceof RemitError) || error.status >= 500) throw error;
    return { state: error.code === "stale_base" ? "stale" : "invalid", message: error.message, hash };
  }
}
