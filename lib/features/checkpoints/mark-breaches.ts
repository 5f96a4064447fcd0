import { isPlainGit } from "../../engine/policy/plain-git";
import type { VerdictEvent } from "../audit/event-types";
import type { Site } from "../decisions/site";
import { readSituations } from "../decisions/situation";
import type { Services } from "../services";
import { predictedBy } from "./attribute";
import { findBreaches, type Breach } from "./breaches";
import type { Reach } from "./reach";
import { changesOf, NO_CHANGES, type RecordedChange } from "./stored-checkpoint";

/** Where the repository and the clients' settings are. Further down, the same names are tests' fixtures or other projects'. */
const AT_THE_TOP = /^(?:\.|[^/]+$)/;

/** Those that did not exist before the intent's actions first changed them. */
async function pathsMadeBy({ db }: Services, { workspace, intentId }: Site): Promise<Set<string>> {
  const rows = await db.checkpoint.findMany({
    where: { workspace, intentId, changes: { not: NO_CHANGES } },
    select: { changes: true },
    orderBy: { startsAt: "desc" },
  });
  const earliest = new Map(
    rows.flatMap((row) => changesOf(row)?.paths ?? []).map((change) => [change.path, change]),
  );
  return new Set(
    [...earliest.values()].flatMap(({ path, before, attributed }) =>
      before === null && attributed ? path : [],
    ),
  );
}

/** Says of each attributed change that is outside the grant why it is. What the verdict itself allowed never is. */
export async function markBreaches(
  services: Services,
  { site, reach, verdict: { facts, content } }: { site: Site; reach: Reach; verdict: VerdictEvent },
  changes: RecordedChange[],
): Promise<RecordedChange[]> {
  const judged = new Set(
    content.effects.map((effect) => effect.kind === "file" && `${effect.access} ${effect.path}`),
  );
  const unjudged = changes.filter(
    ({ attributed, database, path, after }) =>
      attributed &&
      database === undefined &&
      !(reach.git && path === ".git/config") &&
      !judged.has(`${after ? "write" : "delete"} ${site.workspace}/${path}`),
  );
  // What git brings in is the repository's history, not the agent's writing.
  if (unjudged.length === 0 || isPlainGit(content.effects) || facts.purpose === "compensation")
    return changes;
  const situation = (await readSituations(services, services, [site.intentId]))(site.intentId);
  if (situation.mode === "shadow" && !facts.execute) return changes;

  const isPredicted = predictedBy(reach);
  const counts = ({ change, rule }: Breach<RecordedChange>): boolean =>
    rule.startsWith("constraint.")
      ? !(isPredicted(change) && facts.approvalId !== undefined)
      : !isPredicted(change) && AT_THE_TOP.test(change.path);
  const breaches = (await findBreaches(situation, site, unjudged, services.now())).filter(counts);
  const own = breaches.some(({ change }) => change.after === null)
    ? await pathsMadeBy(services, site)
    : undefined;
  const reasons = new Map(
    breaches
      .filter(({ change }) => change.after !== null || !own?.has(change.path))
      .map(({ change, message }) => [change, message]),
  );
  return changes.map((change) => {
    const breach = reasons
      .get(change)
      ?.replace(/^This would (write|delete)/, change.after ? "It wrote" : "It deleted");
    return breach === undefined ? change : { ...change, breach };
  });
}
