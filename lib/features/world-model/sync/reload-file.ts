import { writeRequestSchema } from "../../../engine/world-model/changes/request";
import { describeErrors, isError } from "../../../engine/world-model/problem";
import { cleanText } from "../../../engine/world-model/yaml/parse-yaml";
import type { ChangeRow, Db, WorldModelRow } from "../../../platform/database/client";
import { RemitError } from "../../../platform/errors";
import { sha256 } from "../../../platform/hashing";
import type { Services } from "../../services";
import { SYSTEM } from "../../use-case/actor";
import { dropChange } from "../changes/change-store";
import { proposeForRemit } from "../changes/propose-change";
import { currentNumber, currentVersion } from "../current-world-model";
import { describeInstallation } from "../installation";
import { inspector } from "../worker/threads";
import type { FileStatus, WatchedFile } from "./sync-state";

type FileChange = Pick<ChangeRow, "id" | "ref" | "status" | "topic" | "newNumber">;
const select = { id: true, ref: true, status: true, topic: true, newNumber: true } as const;

const IN_FORCE: FileStatus = { state: "in_force", message: "It says what the model in force does." };
const PULL_AGAIN = "Run `remit world-model pull`, and edit that text.";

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
      if (newNumber === (await currentNumber(db))) return { change, ...IN_FORCE };
      return {
        change,
        state: "behind",
        message: `The model has been changed elsewhere since. ${PULL_AGAIN}`,
      };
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

/** A file that says the same as the model, but for the version that it was pulled from, has nothing to propose. */
const withoutVersion = (yaml: string): string => yaml.replace(/^version:.*$/m, "").trim();

async function reload(
  services: Services,
  file: WatchedFile,
  yaml: string,
  hash: string,
): Promise<FileStatus> {
  const { db } = services;
  const topic = `file:${hash}`;
  await withdrawOthers(services, topic);
  const earlier = await findEarlier(db, topic);
  const base = await currentVersion(db);
  const isInForce = withoutVersion(yaml) === withoutVersion(base.yaml);
  if (earlier && (!isInForce || earlier.newNumber === base.number)) return statusOf(db, earlier);
  if (isInForce) return IN_FORCE;

  const setting = { base: base.yaml, now: services.now(), installation: await describeInstallation(db) };
  const { valid, problems, outline } = await inspector.inspect(yaml, setting);
  if (!valid)
    return { state: "invalid", message: describeErrors(problems), problems: problems.filter(isError) };
  const unseen = await findUnseen(db, outline?.version, base);
  if (unseen !== undefined) {
    const message = `It would undo version ${unseen}, which was made elsewhere. ${PULL_AGAIN} To replace that on purpose, set the file's version to "${base.version}".`;
    return { state: "stale", message };
  }

  const request = writeRequestSchema.parse({
    change_type: "replace_model",
    proposed_change: { yaml },
    change_description: "The watched file was saved.",
    evidence: [{ type: "watched_file", document: file.path, sha256: hash }],
    // So that a change which lands from here on is not undone either.
    base_version: base.version,
  });
  const origin = { source: "file", topic, atOnce: file.reload === "apply" } as const;
  const { id } = await proposeForRemit(services, request, origin);
  return statusOf(db, await db.worldModelChange.findUniqueOrThrow({ where: { id }, select }));
}

/** Proposes the file's text if that is due, and says how it stands. Repeating it has no further effect. */
export async function reloadFile(services: Services, file: WatchedFile, text: string): Promise<FileStatus> {
  const yaml = cleanText(text);
  const hash = sha256(yaml);
  try {
    return { ...(await reload(services, file, yaml, hash)), hash };
  } catch (error) {
    if (!(error instanceof RemitError) || error.status >= 500) throw error;
    return { state: error.code === "stale_base" ? "stale" : "invalid", message: error.message, hash };
  }
}
