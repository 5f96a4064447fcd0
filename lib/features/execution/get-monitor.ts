import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import { findAction } from "../decisions/read-actions";
import { readJson } from "../use-case/stored-json";
import { query } from "../use-case/use-case";
import { MONITOR_LIMITS } from "./limits";
import { readingsSchema } from "./readings";

const monitorViewSchema = z.object({
  /** The server is performing the action, or is about to. */
  running: z.boolean(),
  /** What has come since `after`, redacted. Once there is a result, that holds the output instead. */
  output: z.string(),
  /** The `after` of the next call. */
  position: z.number(),
  /** Once a command has ended. */
  readings: readingsSchema.optional(),
});
export type MonitorView = z.infer<typeof monitorViewSchema>;

export const getMonitor = query({
  permission: "intent:read",
  input: z.object({ id: identifierSchema, after: z.coerce.number().pipe(z.int32().min(0)).default(0) }),
  output: monitorViewSchema,
  async read({ services: { db }, agents, input: { id, after } }) {
    const { id: actionId, state } = await findAction(db, agents, id);
    const chunks = await db.outputChunk.findMany({
      where: { actionId, position: { gt: after } },
      orderBy: { position: "asc" },
      take: MONITOR_LIMITS.chunksPerAnswer,
    });
    const measurement = await db.measurement.findUnique({ where: { actionId } });
    return {
      running: state === "queued" || state === "started",
      output: chunks.map(({ text }) => text).join(""),
      position: chunks.at(-1)?.position ?? after,
      readings: measurement ? readJson(readingsSchema, measurement.readings) : undefined,
    };
  },
});
