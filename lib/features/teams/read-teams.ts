import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import { byId, newestFirst, pageInput, pageOf, toPage } from "../use-case/paging";
import { query } from "../use-case/use-case";
import { teamsWithin, teamViewSchema, toTeamView, viewTeam, WITH_MEMBERS } from "./teams";

export const getTeam = query({
  permission: "team:read",
  input: z.object({ id: identifierSchema }),
  output: teamViewSchema,
  read: ({ services, agents, input }) => viewTeam(services.db, agents, input.id),
});

export const listTeams = query({
  permission: "team:read",
  input: pageInput,
  output: pageOf(teamViewSchema),
  async read({ services, agents, input }) {
    const rows = await services.db.team.findMany({
      ...newestFirst(input, teamsWithin(agents)),
      include: WITH_MEMBERS,
    });
    return toPage(rows, input.limit, byId, (shown) => shown.map(toTeamView));
  },
});
