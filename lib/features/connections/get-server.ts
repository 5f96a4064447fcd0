import { z } from "zod";
import { VERSION } from "../../platform/package-root";
import { query } from "../use-case/use-case";

/** A caller on the same machine learns the data folder, so that `remit doctor` can see whether agents reach it. */
export const getServer = query({
  permission: "account:read",
  input: z.object({}),
  output: z.object({ version: z.string(), dataDir: z.string().optional() }),
  read: ({ services, onLoopback }) =>
    Promise.resolve({ version: VERSION, dataDir: onLoopback ? services.remit.dataDir : undefined }),
});
