import { writeRequestSchema, type WriteRequest } from "../../../engine/world-model/changes/request";
import type { Services } from "../../services";
import { SYSTEM } from "../../use-case/actor";
import { command } from "../../use-case/use-case";
import { findChange } from "./change-store";
import { changeViewSchema, viewChange } from "./change-view";
import { enactChange, prepareEnactment } from "./enact-change";
import { openChange, type Origin } from "./open-change";
import { vetRequest } from "./vet-request";

export const proposeChange = command({
  permission: "world-model:propose",
  input: writeRequestSchema,
  output: changeViewSchema,
  prepare: ({ services, actor, input }) => vetRequest(services, actor.id, input),
  commit: ({ services, tx, actor, prepared }) =>
    openChange(services, tx, prepared, { actorId: actor.id, source: "request" }),
  respond: (call, { id }) => viewChange(call, id),
});

/** For a change that Remit itself proposes. It passes the same phases as any other. */
export async function proposeForRemit(
  services: Services,
  request: WriteRequest,
  origin: Omit<Origin, "actorId">,
): Promise<{ id: string }> {
  const vetted = await vetRequest(services, SYSTEM, request);
  const proposal = { ...vetted, baseNumber: vetted.base.number, createdAt: vetted.at };
  const enactment = origin.atOnce ? await prepareEnactment(services, proposal) : undefined;
  return services.writer.commit(async (tx) => {
    const { id } = await openChange(services, tx, vetted, { ...origin, actorId: SYSTEM });
    if (enactment)
      await enactChange(services, tx, await findChange(tx.db, id), { actorId: SYSTEM, enactment });
    return { id };
  });
}
