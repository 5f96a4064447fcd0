import { z } from "zod";
import { query } from "../use-case/use-case";

export const getWorldModel = query({
  permission: "world-model:read",
  input: z.object({}),
  output: z.object({ version: z.string(), yaml: z.string() }),
  read: ({ services }) =>
    services.db.worldModel.findFirstOrThrow({
      orderBy: { number: "desc" },
      select: { version: true, yaml: true },
    }),
});
