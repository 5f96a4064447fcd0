import { z } from "zod";
import { GATEWAY_LIMITS } from "../../engine/gateway/limits";
import { EMPTY_TRAIL } from "../../engine/loops/trail";
import { identifierSchema, reasonSchema } from "../../engine/text";
import { RemitError } from "../../platform/errors";
import { recordEvent } from "../audit/record-event";
import { findToolBlocks } from "../loops/tool-blocks";
import { forgetTrail } from "../loops/trails";
import { command } from "../use-case/use-case";
import { Books } from "./books";
import { findSession, sessionViewSchema, viewSession } from "./session-view";

/** Forgets what the session has repeated so far, at the gateway and in its tool calls. A new loop is blocked again. */
export const liftBlock = command({
  permission: "gateway:lift",
  input: z.object({ id: identifierSchema, reason: reasonSchema.optional() }),
  output: sessionViewSchema,
  async commit({ services, tx, actor, agents, input: { id, reason } }) {
    const { agentId, intents } = await findSession(tx.db, agents, id);
    const books = new Books(tx.db);
    const session = await books.session(id);
    const isLooping = session.block?.rule === "loop.blocked";
    if (!isLooping && !(await findToolBlocks(services, tx.db, [id])).has(id)) {
      const instead = session.block ? " Its block is over a budget, which an operator can raise." : "";
      throw new RemitError("wrong_state", `This agent session is not blocked for a loop.${instead}`);
    }
    if (isLooping) session.block = undefined;
    session.lifted = [...session.stuck, ...session.lifted].slice(0, GATEWAY_LIMITS.liftedLoops);
    session.stuck = [];
    session.repeats.trail = EMPTY_TRAIL;
    await books.write();
    await forgetTrail(tx, id);
    recordEvent(tx, {
      type: "session.lifted",
      actorId: actor.id,
      intentId: intents[0]?.id,
      facts: { agentSessionId: id, agentId },
      content: { reason },
    });
    return { id };
  },
  respond: viewSession,
});
