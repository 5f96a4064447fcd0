import { homedir } from "node:os";
import path from "node:path";
import envPaths from "env-paths";
import { z } from "zod";
import { CommandError } from "./errors";
import {
  baseUrlSchema,
  locateModels,
  locateUpstreams,
  modelListSchema,
  type Model,
  type Upstreams,
} from "./models/model-settings";
import { SANDBOX_KINDS, type SandboxSettings } from "./sandbox/sandbox";
import { mailboxSchema, smtpUrlSchema, type SmtpSettings } from "./sending/smtp-settings";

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
  /** The language models that read requests, in the order to try them, and how long each may take. */
  extraction: { models: Model[]; seconds: number };
  /** Where the model gateway sends requests. */
  upstreams: Upstreams;
  /** The mail server. Without one there are no email channels. */
  smtp?: SmtpSettings | undefined;
  sandbox: SandboxSettings;
  /** The file that the world model is reloaded from, and the git repository that mirrors it. */
  modelSync: {
    file?: { path: string; reload: "propose" | "apply" } | undefined;
    mirror?: { path: string } | undefined;
  };
}

/** Env files and service units do not expand `~`, but people write it there. */
const localPath = z.string().transform((text) => path.resolve(text.replace(/^~(?=\/|$)/, homedir())));

const origin = z
  .url({ protocol: /^https?$/, error: "must be an http or https URL" })
  .transform((url) => new URL(url).origin);

const secret = z
  .string()
  .regex(/^[\x21-\x7e]{0,1024}$/, "must be at most 1024 printable ASCII characters, without spaces");

const clientSettingsSchema = z
  .object({ REMIT_URL: origin.optional(), REMIT_KEY: secret.optional() })
  .refine(({ REMIT_URL, REMIT_KEY }) => REMIT_URL === undefined || REMIT_KEY !== undefined, {
    path: ["REMIT_KEY"],
    message: "must be set when REMIT_URL is",
  });

const SECONDS_RANGE = "must be a number from 0.1 to 300";

const settingsSchema = z.object({
  "--host": z.string().default(DEFAULT_HOST),
  "--port": z
    .string()
    .refine((text) => /^\d+$/.test(text) && Number(text) <= 65_535, "must be a number from 0 to 65535")
    .transform(Number)
    .default(DEFAULT_PORT),
  REMIT_DATA_DIR: localPath.optional(),
  REMIT_ADMIN_TOKEN: secret.min(32, "must be at least 32 characters long").optional(),
  REMIT_PUBLIC_URL: origin.optional(),
  REMIT_ALLOWED_HOSTS: z.string().default(""),
  REMIT_VALIDATORS: localPath.optional(),
  REMIT_UPSTREAM_ANTHROPIC: baseUrlSchema.optional(),
  REMIT_UPSTREAM_ANTHROPIC_KEY: secret.optional(),
  REMIT_UPSTREAM_OPENAI: baseUrlSchema.optional(),
  REMIT_UPSTREAM_OPENAI_KEY: secret.optional(),
  REMIT_UPSTREAM_GEMINI: baseUrlSchema.optional(),
  REMIT_UPSTREAM_GEMINI_KEY: secret.optional(),
  REMIT_EXTRACTOR_MODELS: modelListSchema.default([]),
  REMIT_EXTRACTOR_SECONDS: z.coerce
    .number(SECONDS_RANGE)
    .min(0.1, SECONDS_RANGE)
    .max(300, SECONDS_RANGE)
    .default(15),
  REMIT_SMTP_URL: smtpUrlSchema.optional(),
  REMIT_SMTP_FROM: mailboxSchema.optional(),
  REMIT_SANDBOX: z
    .enum(["auto", ...SANDBOX_KINDS, "off"], "must be auto, bubblewrap, docker, podman or off")
    .default("auto"),
  REMIT_SANDBOX_IMAGE: z
    .string()
    .regex(/^\w[\w.:/@-]{0,511}$/, "must be the name of a container image")
    .optional(),
  REMIT_WORLD_MODEL_FILE: localPath.optional(),
  REMIT_WORLD_MODEL_RELOAD: z.enum(["propose", "apply"], "must be propose or apply").optional(),
  REMIT_WORLD_MODEL_GIT: localPath.optional(),
  REMIT_DATABASE_URL: z.never("is set, but this release runs on SQLite only; unset it").optional(),
});

type Variables = Record<string, string | undefined>;

/** Blank variables count as unset, and stray space or a carriage return around a value is dropped. */
function readSettings<Schema extends z.ZodType>(schema: Schema, given: Variables): z.output<Schema> {
  const parsed = schema.safeParse(
    Object.fromEntries(Object.entries(given).map(([name, value]) => [name, value?.trim() || undefined])),
  );
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new CommandError(`${String(issue?.path[0])} ${issue?.message}.`, 2);
}

/** For commands that call a server. */
export function readClientConfig(env: Variables): { url: string; key: string | undefined } {
  const { REMIT_URL, REMIT_KEY } = readSettings(clientSettingsSchema, env);
  return { url: REMIT_URL ?? `http://${DEFAULT_HOST}:${DEFAULT_PORT}`, key: REMIT_KEY };
}

export function readConfig(env: Variables, flags: { host?: string; port?: string } = {}): Config {
  const settings = readSettings(settingsSchema, { ...env, "--host": flags.host, "--port": flags.port });
  const { REMIT_SMTP_URL: mailServer, REMIT_SMTP_FROM: from } = settings;
  if (mailServer && !from) throw new CommandError("REMIT_SMTP_FROM must be set when REMIT_SMTP_URL is.", 2);
  const { REMIT_SANDBOX: kind, REMIT_SANDBOX_IMAGE: image } = settings;
  if ((kind === "docker" || kind === "podman") && !image)
    throw new CommandError(`REMIT_SANDBOX_IMAGE must be set when REMIT_SANDBOX is ${kind}.`, 2);
  const {
    REMIT_WORLD_MODEL_FILE: file,
    REMIT_WORLD_MODEL_RELOAD: reload,
    REMIT_WORLD_MODEL_GIT: mirror,
  } = settings;
  if (reload === "apply" && !file)
    throw new CommandError("REMIT_WORLD_MODEL_FILE must be set when REMIT_WORLD_MODEL_RELOAD is apply.", 2);
  const upstreams = {
    anthropic: { url: settings.REMIT_UPSTREAM_ANTHROPIC, key: settings.REMIT_UPSTREAM_ANTHROPIC_KEY },
    openai: { url: settings.REMIT_UPSTREAM_OPENAI, key: settings.REMIT_UPSTREAM_OPENAI_KEY },
    gemini: { url: settings.REMIT_UPSTREAM_GEMINI, key: settings.REMIT_UPSTREAM_GEMINI_KEY },
  };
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
    smtp: mailServer && from && { ...mailServer, from },
    sandbox: { kind, image },
    modelSync: {
      file: file ? { path: file, reload: reload ?? "propose" } : undefined,
      mirror: mirror ? { path: mirror } : undefined,
    },
    upstreams: locateUpstreams(upstreams),
    extraction: {
      models: locateModels(settings.REMIT_EXTRACTOR_MODELS, upstreams),
      seconds: settings.REMIT_EXTRACTOR_SECONDS,
    },
  };
}
