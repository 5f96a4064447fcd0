import { z } from "zod";

const MAKERS_URLS = { anthropic: "https://api.anthropic.com", openai: "https://api.openai.com" } as const;
export const MAX_MODELS = 5;

export type Provider = keyof typeof MAKERS_URLS;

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
  upstreams: Record<Provider, { url?: string | undefined; key?: string | undefined }>,
): Model[] {
  return entries.map(({ provider, name, url }) => {
    const upstream = upstreams[provider];
    return url
      ? { provider, name, url }
      : { provider, name, url: upstream.url ?? MAKERS_URLS[provider], key: upstream.key };
  });
}
