import { z } from "zod";
import { VERSION } from "../../platform/package-root";
import { query } from "../use-case/use-case";

/**
 * A caller on the same machine learns the data folder, so that `remit doctor` can see whether agents reach it,
 * and the world model's files, so that `remit run` can keep them read-only.
 */
export const getServer = query({
  permission: "account:read",
  input: z.object({}),
  output: z.object({
    version: z.string(),
    dataDir: z.string().optional(),
    policyPaths: z.array(z.string()).readonly().optional(),
  }),
  read({ services, onLoopback }) {
    const { dataDir, policyPaths } = services.remit;
    return Promise.resolve({ version: VERSION, ...(onLoopback && { dataDir, policyPaths }) });
  },
});
