import { z } from "zod";
import { REPLAY_LIMITS } from "../../engine/replay/limits";
import { identifierSchema } from "../../engine/text";
import { modelTextSchema } from "../../engine/world-model/changes/request";
import { cleanText } from "../../engine/world-model/yaml/parse-yaml";
import { RemitError } from "../../platform/errors";
import { authorize, query, type Call } from "../use-case/use-case";
import {
  divergenceSchema,
  shiftOf,
  SHIFTS,
  shiftSchema,
  type Shift,
} from "../world-model/back-tests/back-test-store";
import { findVisibleChange } from "../world-model/changes/read-changes";
import { currentVersion, findVersion } from "../world-model/current-world-model";
import { pastVerdicts } from "../world-model/past-verdicts";
import type { BackTestPage } from "../world-model/worker/replay-tasks";
import { inspector, replayer } from "../world-model/worker/threads";
import { isAction } from "./log-outline";
import { outlineOf } from "./outline";
import { findRun } from "./runs";

const inputSchema = z
  .object({
    id: identifierSchema,
    /** A version, or a snapshot's id. With none of the three, it is the model in force. */
    version: identifierSchema.optional(),
    /** A change request, by id or ref. */
    change: identifierSchema.optional(),
    yaml: modelTextSchema.optional(),
  })
  .refine(
    ({ version, change, yaml }) => [version, change, yaml].filter((given) => given !== undefined).length <= 1,
    "must have only one of version, change and yaml",
  );

async function chosenModel(
  call: Call<z.infer<typeof inputSchema>>,
): Promise<{ yaml: string; under: string }> {
  const { services, actor, input } = call;
  if (input.yaml !== undefined) {
    authorize(actor, "world-model:draft");
    await inspector.assertCompiles(input.yaml);
    return { yaml: cleanText(input.yaml), under: "the draft" };
  }
  if (input.change !== undefined) {
    const { draft, ref } = await findVisibleChange(call, input.change);
    return { yaml: draft, under: `the draft of ${ref}` };
  }
  const { db } = services;
  const { yaml, version } = await (input.version === undefined
    ? currentVersion(db)
    : findVersion(db, input.version));
  return { yaml, under: `version ${version}` };
}

/**
 * Judges each action of an intent as a back-test does: under the version that first judged it and under another
 * model, from the record alone. It runs nothing and changes nothing.
 */
export const judgeRun = query({
  permission: "change:read",
  input: inputSchema,
  output: z.object({
    /** Completes "under …". */
    under: z.string(),
    replayed: z.number(),
    unreadable: z.number(),
    /** Judged without content that a differing rule looks at, and that the log does not keep. */
    withoutContent: z.number(),
    counts: z.record(shiftSchema, z.number()),
    /** The first of them, in the order of the run. */
    differences: z.array(divergenceSchema),
  }),
  async read(call) {
    const { services, agents, input, signal } = call;
    const { id, intent, origin } = await findRun(services.db, agents, input.id);
    if (!intent) {
      const message = `Remit never judged this ${origin} run, so it has no verdicts to replay. Export it for \`remit check\`.`;
      throw new RemitError("wrong_state", message);
    }
    const { yaml, under } = await chosenModel(call);
    const { entries, lastSeq } = await outlineOf(services, id);
    const verdicts = entries.filter(isAction).length;
    const bases = new Map<string, { yaml: string; placedBy: Record<string, string> }>();
    const results: BackTestPage[] = [];

    for await (const page of pastVerdicts(services, {
      intentId: id,
      firstSeq: 0,
      endSeq: lastSeq + 1,
      verdicts,
    })) {
      if (signal?.aborted) throw new RemitError("unavailable", "The caller has gone.");
      for (const version of new Set(page.map(({ worldModelVersion }) => worldModelVersion))) {
        let base = bases.get(version);
        if (!base) {
          const row = await findVersion(services.db, version);
          base = { yaml: row.yaml, placedBy: { [version]: await replayer.effectsKeyOf(row.yaml) } };
          bases.set(version, base);
        }
        const rows = page.flatMap(({ worldModelVersion, past }) =>
          worldModelVersion === version ? past : [],
        );
        results.push(await replayer.backTest(rows, base.yaml, yaml, base.placedBy));
      }
    }

    const sum = (name: "unreadable" | "withoutContent"): number =>
      results.reduce((total, page) => total + page[name], 0);
    const differences = results
      .flatMap(({ divergences }) => divergences)
      .sort((a, b) => a.seq - b.seq)
      .map((divergence) => ({ shift: shiftOf(divergence), ...divergence }));
    const counts = SHIFTS.map((shift) => [shift, differences.filter((each) => each.shift === shift).length]);
    return {
      under,
      replayed: verdicts - sum("unreadable"),
      unreadable: sum("unreadable"),
      withoutContent: sum("withoutContent"),
      counts: Object.fromEntries(counts) as Record<Shift, number>,
      differences: differences.slice(0, REPLAY_LIMITS.rejudgedListed),
    };
  },
});
