import { z } from "zod";
import { readsSecret } from "../../engine/policy/judgement";
import { REPLAY_LIMITS } from "../../engine/replay/limits";
import { identifierSchema } from "../../engine/text";
import { diffSchema } from "../../platform/checkpoints/checkpoints";
import { pathChangeSchema } from "../../platform/checkpoints/entry";
import { notFound, RemitError } from "../../platform/errors";
import { sha256 } from "../../platform/hashing";
import { diffForPeople } from "../checkpoints/read-changes";
import { findSite } from "../decisions/site";
import { readVerdictEvents } from "../decisions/verdict";
import type { Intent } from "../intents/intent-store";
import { query, type Call } from "../use-case/use-case";
import { filesAtStep } from "./files-at-step";
import type { LogEntry, LogOutline } from "./log-outline";
import { indexOfStep, outlineOf } from "./outline";
import { findRun } from "./runs";
import { termsAtStep, termsSchema } from "./terms-at-step";

const stepInput = z.object({ id: identifierSchema, step: identifierSchema });

interface Moment {
  intent: Intent;
  log: LogOutline;
  time: number;
  /** Of the step, or for a span, of the log's last step before it. */
  seq: number;
  isOwn: boolean;
}

async function findMoment({ services, agents, input }: Call<z.infer<typeof stepInput>>): Promise<Moment> {
  const { id, intent, origin } = await findRun(services.db, agents, input.id);
  if (!intent)
    throw new RemitError(
      "wrong_state",
      `Remit knows neither files nor permissions of a run that was ${origin}.`,
    );
  const { entries, log } = await outlineOf(services, id);
  const index = indexOfStep(entries, input.step);
  const entry = entries[index];
  if (!entry) throw notFound("step");
  const last = entries.findLast((each, at): each is LogEntry => at <= index && each.kind !== "span");
  return { intent, log, time: entry.time, seq: last?.seq ?? 0, isOwn: last === entry };
}

/** A URL cannot carry every path, and a place in the list moves when a result arrives. */
const refOf = (path: string): string => sha256(JSON.stringify(path)).slice(0, 32);

/** The intent's permissions at a step, and the files once that step was done. Nothing is run, and nothing restored. */
export const getStepState = query({
  permission: "change:read",
  input: stepInput,
  output: termsSchema.extend({
    /** False for a remote agent, whose files Remit never sees. */
    seesFiles: z.boolean(),
    /** Each path that the run had changed, from how it began. `now` marks those that this step changed. */
    files: z.array(pathChangeSchema.extend({ ref: z.string(), now: z.boolean(), expired: z.boolean() })),
    moreFiles: z.number(),
    /** The paths that this step returned to how they began. */
    putBack: z.array(z.string()),
  }),
  async read(call) {
    const { db } = call.services;
    const moment = await findMoment(call);
    const { intent, log } = moment;
    const { changed: all, putBack } = await filesAtStep(db, log.fileChanges, moment);
    const files = all.slice(0, REPLAY_LIMITS.filesPerStep).map(({ path, before, after, now, expired }) => ({
      path,
      before,
      after,
      now,
      expired,
      ref: refOf(path),
    }));
    return {
      ...(await termsAtStep(db, intent, log, moment)),
      seesFiles: intent.agent.location === "local" || all.length > 0,
      files,
      moreFiles: all.length - files.length,
      putBack: putBack.slice(0, REPLAY_LIMITS.filesPerStep),
    };
  },
});

/** One file, from how the run found it to how it stood at a step. */
export const getStepDiff = query({
  permission: "change:read",
  input: stepInput.extend({ ref: identifierSchema }),
  output: diffSchema,
  async read(call) {
    const { services, agents, input } = call;
    const { db } = services;
    const moment = await findMoment(call);
    const { changed: files } = await filesAtStep(db, moment.log.fileChanges, moment);
    const file = files.find(({ path }) => refOf(path) === input.ref);
    if (!file) throw notFound("change to a file");
    if (file.expired)
      throw new RemitError("wrong_state", "Its checkpoint has expired, so the content is gone.");
    // An action that read credentials may have copied them under any name.
    const actions = await db.action.findMany({ where: { id: { in: file.actionIds } } });
    const verdictOf = await readVerdictEvents(db, actions);
    if (actions.some((action) => readsSecret(verdictOf(action).content))) return { kind: "secret" } as const;
    const { path, before, after } = file;
    return diffForPeople(services, await findSite(services, agents, moment.intent.id), {
      path,
      before,
      after,
    });
  },
});
