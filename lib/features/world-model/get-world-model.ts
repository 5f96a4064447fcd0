import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import { query } from "../use-case/use-case";
import { currentVersion, findVersion, worldModelNumbered } from "./current-world-model";
import { logRead } from "./log-read";

export const getWorldModel = query({
  permission: "world-model:read",
  input: z.object({
    /** An earlier version, or a snapshot's id. */
    version: identifierSchema.optional(),
  }),
  output: z.object({ version: z.string(), yaml: z.string() }),
  async read(call) {
    const { services, input } = call;
    const current = await currentVersion(services.db);
    const { number, version, yaml } = input.version ? await findVersion(services.db, input.version) : current;
    const delivers =
      number === current.number ? await worldModelNumbered(services, services.db, number) : undefined;
    await logRead(call, { version, part: "document", delivers });
    return { version, yaml };
  },
});
