import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import { byId, newestFirst, pageInput, pageOf, toPage } from "../use-case/paging";
import { query } from "../use-case/use-case";
import { toWorkspaceView, viewWorkspace, WITH_DATABASES, workspaceViewSchema } from "./workspaces";

export const getWorkspace = query({
  permission: "workspace:read",
  input: z.object({ id: identifierSchema }),
  output: workspaceViewSchema,
  read: ({ services, input }) => viewWorkspace(services, input.id),
});

export const listWorkspaces = query({
  permission: "workspace:read",
  input: pageInput,
  output: pageOf(workspaceViewSchema),
  async read({ services, input }) {
    const rows = await services.db.workspace.findMany({ ...newestFirst(input, {}), include: WITH_DATABASES });
    return toPage(rows, input.limit, byId, (shown) => shown.map((row) => toWorkspaceView(services, row)));
  },
});
