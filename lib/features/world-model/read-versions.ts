import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import { differenceSchema } from "../../engine/world-model/compare";
import { limitSchema, pageOf, positionSchema, toPage } from "../use-case/paging";
import { query } from "../use-case/use-case";
import { changeSummarySchema, toChangeSummaries } from "./changes/change-view";
import { currentVersion, findVersion } from "./current-world-model";
import { logRead } from "./log-read";
import { inspector } from "./worker/threads";

/** The change log. */
export const listVersions = query({
  permission: "world-model:read",
  input: z.object({
    limit: limitSchema,
    cursor: positionSchema.optional(),
    version: identifierSchema.optional().describe("Only this one, by its version or its snapshot's id"),
  }),
  output: pageOf(
    z.object({
      version: z.string(),
      createdAt: z.string(),
      /** The request that made it. The first version has none. */
      change: changeSummarySchema.optional(),
      /** The snapshot that was taken of it when it was replaced, while that is kept. */
      snapshotId: z.string().optional(),
    }),
  ),
  async read({ services: { db }, input }) {
    const only = input.version === undefined ? undefined : await findVersion(db, input.version);
    const rows = await db.worldModel.findMany({
      where: { number: { lt: input.cursor, equals: only?.number } },
      orderBy: { number: "desc" },
      take: input.limit + 1,
      omit: { yaml: true },
    });
    const numbers = { in: rows.map(({ number }) => number) };
    const changes = await toChangeSummaries(
      db,
      await db.worldModelChange.findMany({ where: { newNumber: numbers }, omit: { draft: true } }),
    );
    const snapshots = await db.snapshot.findMany({
      where: { modelNumber: numbers },
      select: { id: true, modelNumber: true },
    });
    return toPage(
      rows,
      input.limit,
      ({ number }) => String(number),
      (shown) =>
        shown.map(({ number, version, createdAt }) => ({
          version,
          createdAt: createdAt.toISOString(),
          change: changes.find(({ newVersion }) => newVersion === version),
          snapshotId: snapshots.find(({ modelNumber }) => modelNumber === number)?.id,
        })),
    );
  },
});

export const compareVersions = query({
  permission: "world-model:read",
  /** Each is a version or a snapshot's id. `to` is by default the model in force. */
  input: z.object({ from: identifierSchema, to: identifierSchema.optional() }),
  output: z.object({ from: z.string(), to: z.string(), difference: differenceSchema, patch: z.string() }),
  async read(call) {
    const { services, input } = call;
    const from = await findVersion(services.db, input.from);
    const to = await (input.to ? findVersion(services.db, input.to) : currentVersion(services.db));
    await logRead(call, { version: to.version, part: "comparison" });
    return { from: from.version, to: to.version, ...(await inspector.compare(from.yaml, to.yaml)) };
  },
});
