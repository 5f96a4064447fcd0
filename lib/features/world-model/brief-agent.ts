import { z } from "zod";
import { briefingFor, describeBriefing } from "../../engine/world-model/briefing";
import { Prisma } from "../../platform/database/client";
import { queryRows } from "../../platform/database/raw-sql";
import { recordEvent } from "../audit/record-event";
import type { Services } from "../services";
import { worldModelNumbered } from "./current-world-model";

/** The rules that concern an agent, as text for its context. */
export const noticeSchema = z.object({ version: z.string(), text: z.string() });
export type Notice = z.infer<typeof noticeSchema>;

const rowsSchema = z.array(
  z.object({
    id: z.string(),
    name: z.string(),
    profile: z.string(),
    team: z.string().nullable(),
    given: z.string().nullable(),
    number: z.coerce.number(),
  }),
);

/** Nothing when there is nothing to tell. A hook asks after every tool call, so that case takes one query. */
export async function briefSession(
  services: Services,
  agentSessionId: string,
  when: "always" | "if_changed",
): Promise<Notice | undefined> {
  const rows = await queryRows(
    services.db,
    Prisma.sql`
    SELECT a."id", a."name", a."profile", s."rulesDigest" AS "given",
      (SELECT t."name" FROM "Team" t WHERE t."id" = a."teamId") AS "team",
      (SELECT MAX("number") FROM "WorldModel") AS "number"
    FROM "AgentSession" s JOIN "Agent" a ON a."id" = s."agentId" WHERE s."id" = ${agentSessionId}`,
  );
  const [row] = rowsSchema.parse(rows);
  if (!row) return undefined;
  const model = await worldModelNumbered(services, services.db, row.number);
  const { version } = model;
  const briefing = briefingFor(model, { ...row, team: row.team ?? undefined });
  const { digest } = briefing;
  if (digest === (row.given ?? "") && (when === "if_changed" || digest === "")) return undefined;

  await services.writer.commit(async (tx) => {
    await tx.db.agentSession.updateMany({ where: { id: agentSessionId }, data: { rulesDigest: digest } });
    recordEvent(tx, {
      type: "world_model.read",
      actorId: row.id,
      facts: { version, part: "rules", received: true },
    });
  });
  return { version, text: describeBriefing(briefing, version, services.now()) };
}
