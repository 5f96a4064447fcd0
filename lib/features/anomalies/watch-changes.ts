import { findSideEffects, SURPRISES } from "../../engine/anomalies/side-effects";
import type { Effect } from "../../engine/effects/effect";
import { UNKNOWN_HOME } from "../../engine/effects/unknown-home";
import { literalReach } from "../../engine/policy/matching/path-shape";
import type { WorldModel } from "../../engine/world-model/world-model";
import { isGitState } from "../../platform/checkpoints/entry";
import type { EventBody } from "../audit/event-types";
import { findOverlapping, predictedBy } from "../checkpoints/attribute";
import { reachSchema } from "../checkpoints/reach";
import { changesOf } from "../checkpoints/stored-checkpoint";
import { readJson } from "../use-case/stored-json";
import { sight, type Look } from "./look";
import { readVerdict } from "./read-log";

/** A formatter, an installer or git is known to change any number of files that it does not name. */
const changesMany = (effect: Effect): boolean =>
  effect.kind === "unknown"
    ? effect.alters !== undefined
    : effect.kind === "capability" && /^(?:git\.|package\.|forge\.)/.test(effect.name);

export async function watchChanges(
  look: Look,
  { paths }: WorldModel,
  { actionId, attributed, observed }: EventBody<"action.changed">["facts"],
): Promise<void> {
  if (attributed + observed < SURPRISES.ofNamed) return;
  const checkpoint = await look.db.checkpoint.findUniqueOrThrow({ where: { actionId } });
  const reach = readJson(reachSchema, checkpoint.reach);
  const others = await findOverlapping(look.db, checkpoint, Number(checkpoint.endsAt));
  const { effects } = (await readVerdict(look.db, actionId)).content;
  if (others.some((other) => other.reach.wide) || (reach.wide && effects.some(changesMany))) return;

  const anchors = { workspace: checkpoint.workspace, home: UNKNOWN_HOME };
  const predictions = [reach, ...others.map((other) => other.reach)].map(predictedBy);
  const unpredicted = (changesOf(checkpoint)?.paths ?? []).filter(
    (change) =>
      (change.after ?? change.before)?.kind !== "folder" &&
      !isGitState(change) &&
      !paths.generated.covers(literalReach(`${anchors.workspace}/${change.path}`), anchors) &&
      !predictions.some((predicts) => predicts(change)),
  );
  const finding = findSideEffects({
    predicted: reach.named.length,
    isOpen: reach.wide === true,
    unpredicted: unpredicted.map(({ path, before }) => ({ path, isNew: before === null })),
  });
  sight(look, finding);
}
