import { LRUCache } from "lru-cache";
import { z } from "zod";
import { folderSchema, identifierSchema, listOf } from "../../engine/text";
import { hostOf, isUnderRoots, realFolders, rootsOf } from "../agents/agents";
import { findLatestIntent } from "../conversations/conversation";
import { findGoverningIntent, governs } from "../conversations/governing-intent";
import { sessionIdSchema } from "../intents/assess-request";
import { findSharedIntent } from "../intents/intent-store";
import type { Call } from "../use-case/use-case";

export const callPlaceInput = z.object({
  /** The intent to judge it under. It takes the place of the three below. */
  intentId: identifierSchema.optional(),
  /** The session that the client names. It counts only where hooks have opened it. */
  clientSessionId: sessionIdSchema.optional(),
  /** The firewall's own session, for a call that belongs to no other. */
  sessionId: sessionIdSchema,
  /** That session's workspace is the first of these within the agent's roots, or else the first root. */
  workspaces: listOf(folderSchema).default([]),
});
type PlaceCall = Call<z.output<typeof callPlaceInput>>;

export interface CallIntent {
  intentId: string;
  agentSessionId: string;
}

/** By agent and name. An intent never changes its session. */
const named = new LRUCache<string, CallIntent>({ max: 1000 });

export async function findNamedIntent(
  { services, actor, agents }: PlaceCall,
  idOrRef: string,
): Promise<CallIntent> {
  const key = `${actor.id} ${idOrRef}`;
  const known = named.get(key);
  if (known) return known;
  const { id: intentId, agentSessionId } = await findSharedIntent(services.db, agents, idOrRef);
  named.set(key, { intentId, agentSessionId });
  return { intentId, agentSessionId };
}

/** Desktop clients start their servers in `/` or the home folder, which says nothing of the work. */
async function chooseWorkspace({ services, actor, input }: PlaceCall): Promise<string> {
  const agent = await services.db.agent.findUniqueOrThrow({ where: { id: actor.id } });
  const host = hostOf(services, agent);
  const roots = rootsOf(agent);
  const realRoots = await realFolders(host, roots);
  const real = await realFolders(host, input.workspaces);
  return (
    input.workspaces.find((folder, index) => isUnderRoots(real[index] ?? folder, realRoots)) ??
    roots[0] ??
    "/"
  );
}

export async function findSessionIntent(call: PlaceCall): Promise<CallIntent> {
  const { services, actor, input } = call;
  const latestOf = (name: string): ReturnType<typeof findLatestIntent> =>
    findLatestIntent(services.db, actor.id, name);
  const latest =
    (input.clientSessionId && (await latestOf(input.clientSessionId))) || (await latestOf(input.sessionId));
  const { id: intentId, agentSessionId } =
    latest && governs(latest)
      ? latest
      : await findGoverningIntent({
          ...call,
          input: { sessionId: latest?.sessionName ?? input.sessionId, folder: await chooseWorkspace(call) },
        });
  return { intentId, agentSessionId };
}
