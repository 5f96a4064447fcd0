import { z } from "zod";

const MAKERS_URLS = {
  anthropic: "https://api.anthropic.com",
  openai: "https://api.openai.com",
  gemini: "https://generativelanguage.googleapis.com",
} as const;
export const MAX_MODELS = 5;

type Maker = keyof typeof MAKERS_URLS;

/** The APIs in which Remit itself can ask a model. */
export type Provider = Exclude<Maker, "gemini">;

export interface Upstream {
  url: string;
  key?: string | undefined;
}
export type Upstreams = Record<Maker, Upstream | undefined>;

export interface Model {
  /** Whose API it speaks. */
  provider: Provider;
  name: string;
  /** Without `/v1`. */
  url: string;
  key?: string | undefined;
}

export const baseUrlSchema = z
  .url({ protocol: /^https?$/, error: "must be an http or https URL", abort: true })
  .refine(
    (url) => !/^[^/]*\/\/[^/]*@/.test(url),
    "must not hold a password; keys have variables of their own",
  )
  .transform((url) => url.replace(/(\/v1)?\/*$/, ""));

const ENTRY = /^(?<provider>[^:]+):(?<name>.+?)(?:@(?<url>https?:.*))?$/;
const ENTRY_FORM = "must list entries such as anthropic:MODEL, openai:MODEL or openai:MODEL@URL";

const entrySchema = z.object(
  {
    provider: z.enum(["anthropic", "openai"], ENTRY_FORM),
    name: z.string().max(100, ENTRY_FORM),
    url: baseUrlSchema.optional(),
  },
  ENTRY_FORM,
);

export const modelListSchema = z
  .string()
  .transform((list) =>
    (list.match(/[^\s,]+/g) ?? []).map((entry): unknown => ({ ...ENTRY.exec(entry)?.groups })),
  )
  .pipe(z.array(entrySchema).max(MAX_MODELS, `must list at most ${MAX_MODELS} models`));

/** A provider's key goes only to that provider's address, never to one that an entry names. */
export function locateModels(
  entries: z.output<typeof modelListSchema>,
  upstreams: Record<Provider, Partial<Upstream>>,
): Model[] {
  return entries.map(({ provider, name, url }) => {
    const upstream = upstreams[provider];
    return url
      ? { provider, name, url }
      : { provider, name, url: upstream.url ?? MAKERS_URLS[provider], key: upstream.key };
  });
}

/** A provider with neither an address nor a key is not set up, and the gateway sends nothing to it. */
export function locateUpstreams(settings: Record<Maker, Partial<Upstream>>): Upstreams {
  const locate = (maker: Maker): Upstream | undefined => {
    const { url, key } = settings[maker];
    return url || key ? { url: url ?? MAKERS_URLS[maker], key } : undefined;
  };
  return { anthropic: locate("anthropic"), openai: locate("openai"), gemini: locate("gemini") };
}
