import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import { notFound, RemitError } from "../../platform/errors";
import { command } from "../use-case/use-case";
import { acceptDefinition } from "./tool-store";

/** The id names the very definition that was shown, so a further change is not accepted with it. */
export const acceptTool = command({
  permission: "approval:decide",
  input: z.object({ id: identifierSchema }),
  output: z.object({ id: z.string() }),
  async commit({ tx, actor, agents, input: { id } }) {
    if ((await tx.db.mcpTool.count({ where: { id, server: { agent: agents } } })) === 0)
      throw notFound("tool");
    if (!(await acceptDefinition(tx, id, actor.id)))
      throw new RemitError("already_decided", "This definition has already been accepted.");
    return { id };
  },
  respond: (_call, { id }) => Promise.resolve({ id }),
});
