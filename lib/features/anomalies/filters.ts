import { z } from "zod";
import { DAY_MS } from "../../engine/days";
import { identifierSchema } from "../../engine/text";
import type { Prisma } from "../../platform/database/client";
import type { Call } from "../use-case/use-case";

const LONGEST_DAYS = 3650;

export const periodInput = z.object({ days: z.coerce.number().positive().max(LONGEST_DAYS).optional() });

export const filterInput = periodInput.extend({
  agentId: identifierSchema.optional(),
  teamId: identifierSchema.optional(),
});

export function sinceOf({
  services,
  input: { days = LONGEST_DAYS },
}: Call<z.output<typeof periodInput>>): Date {
  return new Date(services.now().getTime() - days * DAY_MS);
}

export function agentsOf({ agents, input }: Call<z.output<typeof filterInput>>): Prisma.AgentWhereInput {
  return { AND: [agents, { id: input.agentId, teamId: input.teamId }] };
}
