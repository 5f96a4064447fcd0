import { z } from "zod";
import { isDoctorSession } from "../../engine/doctor-session";
import { agentIdsIn } from "../use-case/indexed-lists";
import { query } from "../use-case/use-case";
import { countActions } from "./count-actions";

const INTENTS_READ = 20;

/** How far the caller's agents have come. A test call by `remit doctor` is no step on the way. */
export const getFirstSteps = query({
  permission: "agent:read",
  input: z.object({}),
  output: z.object({
    /** The newest that is enabled. */
    agent: z.object({ id: z.string(), name: z.string() }).nullable(),
    /** The newest. */
    intentId: z.string().nullable(),
    /** One that waits for a person. */
    approvalId: z.string().nullable(),
    /** Remit has judged an action, or a person has approved or refused a request. */
    decided: z.boolean(),
  }),
  async read({ services: { db }, agents }) {
    const agentId = await agentIdsIn(db, agents);
    const only = { select: { id: true } } as const;
    const requests = { kind: "intent", agentId };
    const latest = await db.intent.findMany({
      where: { agentId },
      orderBy: { id: "desc" },
      take: INTENTS_READ,
      select: { id: true, session: { select: { name: true } } },
    });
    const work = latest.filter(({ session }) => !isDoctorSession(session.name));
    const testCalls = latest.length - work.length;
    const answered = { ...requests, status: { in: ["approved", "rejected"] } };
    const decided =
      latest.length > 0 &&
      ((await db.approval.findFirst({ where: answered, ...only })) !== null ||
        (await countActions(db, agents, new Date(0))) > testCalls);
    return {
      agent: await db.agent.findFirst({
        where: { ...agents, disabledAt: null },
        orderBy: { id: "desc" },
        select: { id: true, name: true },
      }),
      intentId: (decided ? latest : work)[0]?.id ?? null,
      approvalId:
        (await db.approval.findFirst({ where: { ...requests, status: "pending" }, ...only }))?.id ?? null,
      decided,
    };
  },
});
