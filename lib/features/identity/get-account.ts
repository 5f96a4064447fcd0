import { z } from "zod";
import { ROLES } from "../../engine/access/permissions";
import { query } from "../use-case/use-case";
import { userViewSchema, viewUser } from "./users";

/** Who the caller is. An agent has only an id, a name and the role `agent`. */
export const getAccount = query({
  permission: "account:read",
  input: z.object({}),
  output: userViewSchema
    .partial()
    .extend({ id: z.string(), name: z.string(), role: z.enum([...ROLES, "agent"]) }),
  read: async ({ services, actor: { id, name, role } }) =>
    role === "agent" ? { id, name, role } : viewUser(services.db, id),
});
