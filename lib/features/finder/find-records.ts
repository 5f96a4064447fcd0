import { z } from "zod";
import { can } from "../../engine/access/permissions";
import { clip } from "../../engine/capture/prose";
import { addressOf } from "../../engine/record-address";
import { boundedText, requiredText } from "../../engine/text";
import { RemitError } from "../../platform/errors";
import { pacer } from "../../platform/pace";
import { findByReference } from "../references/find-by-reference";
import { pageOf } from "../use-case/paging";
import { authorize, query, type Call } from "../use-case/use-case";
import { hitSchema, type Hit, type RecordKind } from "./hit";
import { FINDER_LIMITS } from "./limits";
import { readKeys, readPossibleKey, type Key } from "./read-keys";
import { scanSource, type Scan } from "./scan-source";
import type { Candidate, Look, Source } from "./source";
import { DIRECTORY_SOURCES } from "./sources/directory";
import { EVENT_SOURCE } from "./sources/events";
import { GOVERNANCE_SOURCES } from "./sources/governance";
import { HISTORY_SOURCES } from "./sources/history";
import { LEARNING_SOURCES } from "./sources/learning";
import { WORK_SOURCES } from "./sources/work";
import { wholesOf } from "./wholes";

/** In the order in which their records are listed. */
const SOURCES = [
  ...DIRECTORY_SOURCES,
  ...WORK_SOURCES,
  ...GOVERNANCE_SOURCES,
  ...HISTORY_SOURCES,
  ...LEARNING_SOURCES,
  EVENT_SOURCE,
];
const REFERENCES = "reference";
const SHOWN_CHARS = 200;

/** Where the search stopped in each kind that it has not finished, as `kind:position`. */
const cursorSchema = boundedText(FINDER_LIMITS.soughtChars).regex(
  /^[a-z]+:[\da-f.-]+(?:,[a-z]+:[\da-f.-]+)*$/,
  "must be the nextCursor of an earlier page",
);

function toHit(kind: RecordKind, { id, intentId, title, details }: Candidate): Hit {
  const href = addressOf({ kind, id, intentId });
  return {
    kind,
    id,
    title: clip(title, SHOWN_CHARS),
    detail: clip(details.filter(Boolean).join(" · "), SHOWN_CHARS),
    href,
  };
}

/** The intents that a commit, a pull request, a ticket or a branch leads to. Most texts are none of these. */
async function followReference(
  { services, actor }: Call<unknown>,
  reference: string,
  cursor: string | undefined,
): Promise<Scan> {
  try {
    const limit = FINDER_LIMITS.hitsPerKind;
    const { items, nextCursor } = await findByReference.run(services, actor, { reference, cursor, limit });
    const found = items.map(({ id, ref, what, agentName, matched }) => ({
      id,
      title: what,
      details: [ref, agentName, matched[0]?.value],
    }));
    return { found, next: nextCursor ?? undefined };
  } catch (error) {
    if (error instanceof RemitError && error.code === "invalid_input") return { found: [], next: undefined };
    throw error;
  }
}

/**
 * Any record that the caller may open. An id, a ref or an address is looked up in the whole history. Other text is
 * sought in the newest records of each kind, and `nextCursor` goes on from there.
 */
export const findRecords = query({
  permission: "record:find",
  input: z.object({
    text: requiredText(FINDER_LIMITS.soughtChars).describe("Words, an id, a ref, or an address, as pasted"),
    cursor: cursorSchema.optional(),
  }),
  output: pageOf(hitSchema),
  async read(call) {
    const { services, actor, input, signal } = call;
    const text = input.text.trim();
    const [keys, words] = [readKeys(text), [...new Set(text.toLowerCase().split(/\s+/))]];
    const resumed =
      input.cursor === undefined
        ? undefined
        : new Map(input.cursor.split(",").map((part) => part.split(":") as [string, string]));
    const sources = SOURCES.filter(({ opens }) => can(actor.role, opens.permission));
    const lookAt = ({ opens }: Source): Look => ({
      services,
      db: services.db,
      actor,
      agents: authorize(actor, opens.permission),
    });

    const [hits, unfinished, pace] = [new Map<string, Hit>(), [] as string[], pacer()];
    async function add(kind: RecordKind, { found, next }: Scan, name: string = kind): Promise<void> {
      for (const each of found) if (!hits.has(kind + each.id)) hits.set(kind + each.id, toHit(kind, each));
      if (next !== undefined) unfinished.push(`${name}:${next}`);
      await pace();
    }

    async function addNamed(key: Key): Promise<void> {
      for (const source of sources) {
        const found = await source.named(lookAt(source), key);
        await add(source.kind, { found: found.slice(0, FINDER_LIMITS.hitsPerKind), next: undefined });
      }
    }

    async function addWholesOf(id: string): Promise<void> {
      for (const { key, part, from } of await wholesOf(services.db, id)) {
        const before = hits.size;
        await addNamed(key);
        for (const hit of [...hits.values()].slice(before)) {
          hit.detail = [`Has this ${part}${from ? ", listed first" : ""}`, hit.detail]
            .filter(Boolean)
            .join(" · ");
          if (from) hit.href += `?${new URLSearchParams(from).toString()}`;
        }
      }
    }

    for (const key of resumed ? [] : keys) {
      const before = hits.size;
      await addNamed(key);
      if (hits.size === before && "id" in key) await addWholesOf(key.id);
    }
    // What only looks like a key, such as an id in a command, is sought as text.
    if (hits.size > 0) return { items: [...hits.values()], nextCursor: null };

    if (!resumed || resumed.has(REFERENCES))
      await add("intent", await followReference(call, text, resumed?.get(REFERENCES)), REFERENCES);
    const possibleKey = resumed ? undefined : readPossibleKey(text);
    if (possibleKey) await addNamed(possibleKey);
    for (const source of sources) {
      const after = resumed?.get(source.kind);
      if (signal?.aborted || (resumed && after === undefined)) continue;
      await add(source.kind, await scanSource(source, lookAt(source), { words, after, signal }));
    }
    const isExact = ({ id, title }: Hit): number =>
      Number([id, title].some((name) => name.toLowerCase() === text.toLowerCase()));
    const items = [...hits.values()].sort((one, other) => isExact(other) - isExact(one));
    return { items, nextCursor: unfinished.join(",") || null };
  },
});
