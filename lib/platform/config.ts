import envPaths from "env-paths";
import { homedir } from "node:os";
import path from "node:path";
import { z } from "zod";
import { StartupError } from "./errors";

export const DEFAULT_HOST = "127.0.0.1";
export const DEFAULT_PORT = 7340;

export interface Config {
  dataDir: string;
  host: string;
  port: number;
  adminToken?: string | undefined;
  /** The origin that people's browsers use, when a proxy or another name stands in front. */
  publicUrl?: string | undefined;
  allowedHosts: string[];
  /** A module whose default export lists custom validators. */
  validatorsModule?: string | undefined;
}

/** Env files and service units do not expand `~`, but people write it there. */
const localPath = z.string().transform((text) => path.resolve(text.replace(/^~(?=\/|$)/, homedir())));

const settingsSchema = z.object({
  "--host": z.string().default(DEFAULT_HOST),
  "--port": z
    .string()
    .refine((text) => /^\d+$/.test(text) && Number(text) <= 65_535, "must be a number from 0 to 65535")
    .transform(Number)
    .default(DEFAULT_PORT),
  REMIT_DATA_DIR: localPath.optional(),
  REMIT_ADMIN_TOKEN: z
    .string()
    .min(32, "must be at least 32 characters long")
    .regex(/^[\x21-\x7e]{0,1024}$/, "must be at most 1024 printable ASCII characters, without spaces")
    .optional(),
  REMIT_PUBLIC_URL: z
    .url({ protocol: /^https?$/, error: "must be an http or https URL" })
    .transform((url) => new URL(url).origin)
    .optional(),
  REMIT_ALLOWED_HOSTS: z.string().default(""),
  REMIT_VALIDATORS: localPath.optional(),
  REMIT_DATABASE_URL: z.never("is set, but this release runs on SQLite only; unset it").optional(),
});

/** Blank variables count as unset, and stray space or a carriage return around a value is dropped. */
export function readConfig(
  env: Record<string, string | undefined>,
  flags: { host?: string; port?: string } = {},
): Config {
  const given = Object.entries({ ...env, "--host": flags.host, "--port": flags.port });
  const parsed = settingsSchema.safeParse(
    Object.fromEntries(given.map(([name, value]) => [name, value?.trim() || undefined])),
  );
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw new StartupError(`${String(issue?.path[0])} ${issue?.message}.`, 2);
  }
  const settings = parsed.data;
  return {
    dataDir: settings.REMIT_DATA_DIR ?? envPaths("remit", { suffix: "" }).data,
    host: settings["--host"],
    port: settings["--port"],
    adminToken: settings.REMIT_ADMIN_TOKEN,
    publicUrl: settings.REMIT_PUBLIC_URL,
    allowedHosts: settings.REMIT_ALLOWED_HOSTS.toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean),
    validatorsModule: settings.REMIT_VALIDATORS,
  };
}
