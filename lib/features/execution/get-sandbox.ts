import { z } from "zod";
import { SANDBOX_KINDS } from "../../platform/sandbox/sandbox";
import { query } from "../use-case/use-case";

/** Without `kind` there is none, and each command that the server is to run asks first. */
export const getSandbox = query({
  permission: "account:read",
  input: z.object({}),
  output: z.object({ kind: z.enum(SANDBOX_KINDS).optional() }),
  read: ({ services }) => Promise.resolve({ kind: services.localHost.sandbox }),
});
