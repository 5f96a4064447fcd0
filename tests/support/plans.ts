import { expect } from "vitest";
import { eventually } from "./eventually";
import { read, startSandboxed, write } from "./sandboxed";

export { untilThereIs, writing } from "./plan-steps";

export const statusesOf = (plan) => Object.fromEntries(plan.steps.map(({ id, status }) => [id, status]));

/** An installation with a sandbox. `policy` goes into the world model's `plans`. */
export async function startPlanning({ policy = {}, worldModel = "", env = {} } = {}) {
  const remit = await startSandboxed({ env });
  const { agent, admin, at } = remit;
  await remit.publish(`plans: ${JSON.stringify({ backoff_seconds: 0.01, ...policy })}\n${worldModel}`);
  const get = ({ id }) => admin.ok.get(`/plans/${id}`);
  const settled = ({ id }) => admin.ok.get(`/plans/${id}?wait=50`);
  const submit = async (steps, intent?) =>
    agent.ok.post(`/intents/${(intent ?? (await agent.open("Tidy up the code"))).id}/plans`, { steps });

  /** An intent whose roles are filled by agents that fetch their handoffs. */
  async function withRoles({
    coordinated = false,
    request = "Tidy up the code",
    structured = undefined,
  } = {}) {
    const names = ["architect", "engineer", "verifier", ...(coordinated ? ["coordinator"] : [])];
    const cast = {};
    for (const name of names) {
      const member = await remit.addAgent({ name, ownerId: remit.owner.id });
      const next = async () => {
        const { items } = await member.ok.get("/handoffs?wait=30");
        return member.ok.get(`/handoffs/${items[0].id}`);
      };
      async function answer(body) {
        const handoff = await next();
        await member.ok.post(`/handoffs/${handoff.id}/answer`, body);
        return handoff;
      }
      cast[name] = { ...member, next, answer };
    }
    const roles = Object.fromEntries(names.map((name) => [name, cast[name].id]));
    const opening = { rawInput: request, workspace: remit.workspace, agentId: agent.id, roles, structured };
    return { ...cast, roles, intent: await admin.ok.post("/intents", opening) };
  }

  return {
    ...remit,
    get,
    settled,
    submit,
    withRoles,
    run: async (steps, intent?) => settled(await submit(steps, intent)),
    read: (name) => read(at(name)),
    put: (name, content = "") => write(at(name), content),
    /** The plan, once these steps have these statuses. */
    reached: (plan, statuses) =>
      eventually(async () => {
        const now = await get(plan);
        expect(statusesOf(now)).toMatchObject(statuses);
        return now;
      }),
    details: async ({ id }) => (await admin.ok.get(`/plans/${id}/steps`)).items,
  };
}
