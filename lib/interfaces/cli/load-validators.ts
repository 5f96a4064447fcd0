import { pathToFileURL } from "node:url";
import { z } from "zod";
import type { CustomValidator } from "../../features/decisions/custom-validators";
import { CommandError, messageOf } from "../../platform/errors";

const validatorSchema = z.object({ name: z.string().regex(/^[\w.-]{1,64}$/), validate: z.function() });
const moduleSchema = z.object({
  // Checked, but passed on as it is, since a validator may be an instance of a class.
  default: z.array(z.custom<CustomValidator>((value) => validatorSchema.safeParse(value).success)),
});

/** A module that cannot be loaded stops the start: running without its checks would fail open. */
export async function loadValidators(file: string | undefined): Promise<CustomValidator[]> {
  if (file === undefined) return [];
  const loaded: unknown = await import(pathToFileURL(file).href).catch((error: unknown) => {
    throw new CommandError(`REMIT_VALIDATORS cannot be loaded: ${messageOf(error)}.`, 2);
  });
  const parsed = moduleSchema.safeParse(loaded);
  if (parsed.success) return parsed.data.default;
  throw new CommandError(
    `${file} must export, as its default, a list of { name, validate } with names like "no-fridays".`,
    2,
  );
}
