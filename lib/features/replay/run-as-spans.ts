import { LIMITS } from "../../engine/limits";
import { REMIT } from "../../engine/replay/attributes";
import { REPLAY_LIMITS } from "../../engine/replay/limits";
import type { Span } from "../../engine/replay/span";
import type { Db } from "../../platform/database/client";
import { pacer } from "../../platform/pace";
import { changesOf } from "../checkpoints/stored-checkpoint";
import { abridge } from "../decisions/recorded-action";
import type { Services } from "../services";
import { readJson } from "../use-case/stored-json";
import { isAction } from "./log-outline";
import { outlineOf, type Entry, type Outline, type SpanEntry } from "./outline";
import { readSteps } from "./read-steps";
import type { Run } from "./runs";
import { besideTheLog, stepAsSpan, type Extras } from "./step-as-span";
import type { Step } from "./steps";
import { storedSpanSchema } from "./stored-span";

/** Small, since any of them may have megabytes of output or content. */
const PAGE_SIZE = 25;

export interface Wanted {
  /** Only what was judged, or in another run, what stands for that. */
  onlyActions?: boolean;
  outputs?: boolean;
  changes?: boolean;
  artifacts?: boolean;
}

/** `key` is its step's. */
export type KeyedSpan = { key: string; span: Span };

async function readExtras(db: Db, steps: Step[], wanted: Wanted): Promise<(actionId: string) => Extras> {
  const where = {
    actionId: { in: steps.flatMap((step) => (step.kind === "action" ? step.verdict.facts.actionId : [])) },
  };
  const outputs = wanted.outputs
    ? await db.actionOutput.findMany({ where, select: { actionId: true, text: true } })
    : [];
  const changes = wanted.changes
    ? await db.checkpoint.findMany({ where, select: { actionId: true, changes: true } })
    : [];
  return (id) => {
    const [output, changed] = [
      outputs.find((row) => row.actionId === id),
      changes.find((row) => row.actionId === id),
    ];
    const paths =
      changed &&
      changesOf(changed)
        ?.paths.slice(0, LIMITS.listItems)
        .map(({ path }) => path);
    return abridge(
      { output: output?.text, changedPaths: paths?.length ? paths : undefined },
      REPLAY_LIMITS.attributeChars,
    );
  };
}

/** By key. Each says where it is from and how it is counted, whatever it claimed itself. */
async function readStored(
  db: Db,
  { origin }: Run,
  { countedAt }: Outline,
  entries: SpanEntry[],
  wanted: Wanted,
): Promise<Map<string, Span>> {
  const nodes = new Map(entries.map(({ placed: { node } }) => [node.id, node]));
  const select = { id: true, key: true, body: true, content: wanted.artifacts === true };
  const rows =
    nodes.size > 0 ? await db.span.findMany({ where: { id: { in: [...nodes.keys()] } }, select }) : [];
  return new Map(
    rows.map(({ id, key, body, content }) => {
      const { artifact, ...span } = readJson(storedSpanSchema, body);
      const node = nodes.get(id);
      const attributes = {
        ...span.attributes,
        [REMIT.source]: origin === "imported" ? origin : "reported",
        [REMIT.usd]: node?.usd,
        [REMIT.countedElsewhere]: (node && countedAt.has(node)) || undefined,
        "remit.artifact.sha256": artifact?.sha256,
      };
      if (!artifact || typeof content !== "string") return [key, { ...span, attributes }];
      const data = artifact.isText
        ? { text: Buffer.from(content, "base64").toString() }
        : { base64: content };
      return [key, { ...span, attributes, artifact: { mediaType: artifact.mediaType, ...data } }];
    }),
  );
}

/** Every step of a run as a span, in order, a page at a time. Exports and comparisons both read this form. */
export async function* runAsSpans(services: Services, run: Run, wanted: Wanted): AsyncGenerator<KeyedSpan[]> {
  const { db } = services;
  const outline = await outlineOf(services, run.id);
  // Among an intent's own actions, a span that claims to be one has no place.
  const standsForAction = (entry: Entry): boolean =>
    entry.kind === "span" ? !run.intent && entry.placed.node.claimed !== undefined : isAction(entry);
  const entries = wanted.onlyActions ? outline.entries.filter(standsForAction) : outline.entries;
  const pace = pacer();
  for (let start = 0; start < entries.length; start += PAGE_SIZE, await pace()) {
    const page = entries.slice(start, start + PAGE_SIZE);
    const steps = await readSteps(db, outline, page);
    const extrasOf = await readExtras(db, steps, wanted);
    const stored = await readStored(
      db,
      run,
      outline,
      page.filter((entry) => entry.kind === "span"),
      wanted,
    );
    yield steps.flatMap((step) => {
      const extras = step.kind === "action" ? extrasOf(step.verdict.facts.actionId) : undefined;
      const span = step.kind === "span" ? stored.get(step.key) : stepAsSpan(run.id, step, extras);
      if (!span) return [];
      return { key: step.key, span: run.intent && step.kind === "span" ? besideTheLog(run.id, span) : span };
    });
  }
}
