import { setImmediate as nextTurn } from "node:timers/promises";
import type { FileEffect } from "../../engine/effects/effect";
import { judge } from "../../engine/policy/judge";
import type { Reason } from "../../engine/policy/judgement";
import { literalReach } from "../../engine/policy/matching/path-shape";
import { isGitState, type Entry, type PathChange } from "../../platform/checkpoints/entry";
import type { Site } from "../decisions/site";
import { judgedAgentOf, judgedIntentOf, type Situation } from "../decisions/situation";

const JUDGED_TOGETHER = 200;
/** A name that no rule is about. A rule that it breaks is about the whole workspace. */
const ANY_FILE = "any-file-at-all";

export interface Breach<Change> {
  change: Change;
  rule: string;
  message: string;
}

function isBreach({ rule, decision }: Reason): boolean {
  return decision === "deny" || (decision === "ask" && /^(?:intent|profile)\./.test(rule));
}

/** A folder is only where its files are, and git's state is judged by what the action was allowed to do. */
function isJudged(change: PathChange): boolean {
  const isFolder = (entry: Entry): boolean =>
    entry.kind === "folder" ||
    (entry.kind === "unkept" && entry.cause === "repository" && change.before === null);
  return !isGitState(change) && [change.before, change.after].some((entry) => entry && !isFolder(entry));
}

/**
 * Those of the real changes that the intent does not permit, as if each had been proposed by itself. Build output
 * and caches are held only to rules that are about them.
 */
export async function findBreaches<Change extends PathChange>(
  situation: Situation,
  site: Site,
  changes: readonly Change[],
  now: Date,
): Promise<Breach<Change>[]> {
  const { worldModel } = situation;
  const { workspace, home } = site;
  const anchors = { workspace, home: home ?? workspace };
  const intent = {
    ...judgedIntentOf(situation, workspace),
    status: "executing",
    halted: false,
    expectedBehavior: [],
  } as const;
  const agent = { ...judgedAgentOf(situation, home), mode: "enforce", paused: false } as const;
  const effectOf = ({ path, after }: Pick<PathChange, "path" | "after">): FileEffect => ({
    kind: "file",
    access: after ? "write" : "delete",
    path: `${workspace}/${path}`,
  });
  const breachesBy = (effects: FileEffect[]): Reason[] =>
    judge({
      action: { type: "other", parameters: {} },
      effects,
      intent,
      agent,
      worldModel,
      facts: { now: now.toISOString(), secretRead: false, filesOnly: true },
    }).reasons.filter(isBreach);

  function breachOf(change: Change): Breach<Change> | [] {
    const effect = effectOf(change);
    const isGenerated = worldModel.paths.generated.covers(literalReach(effect.path), anchors);
    const general = isGenerated ? breachesBy([effectOf({ path: ANY_FILE, after: change.after })]) : [];
    const reason = breachesBy([effect]).find(({ rule }) => !general.some((other) => other.rule === rule));
    return reason ? { change, rule: reason.rule, message: reason.message } : [];
  }

  const judged = changes.filter(isJudged);
  const breaches: Breach<Change>[] = [];
  for (let start = 0; start < judged.length; start += JUDGED_TOGETHER) {
    if (start > 0) await nextTurn();
    const some = judged.slice(start, start + JUDGED_TOGETHER);
    if (breachesBy(some.map(effectOf)).length > 0) breaches.push(...some.flatMap(breachOf));
  }
  return breaches;
}
