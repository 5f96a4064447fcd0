import type { Span } from "./span";

/**
 * Credentials that announce themselves, as a prefix and a body. Open-ended bodies are written `x{n}x*`
 * rather than `x{n,}`, which V8 matches with a stack that megabytes of input overflow.
 */
const FORMATS: Record<string, [prefix: RegExp, body: RegExp]> = {
  "Anthropic and OpenAI": [/sk-/, /(?=[\w-]{0,60}[A-Z]|[a-z0-9-]{0,12}[a-f0-9]{32})[\w-]{20}[\w-]*/],
  "AWS access key": [/A(?:KIA|SIA|BIA|CCA)/, /[A-Z0-9]{16}\b/],
  age: [/AGE-SECRET-KEY-1/, /[A-Z0-9]{58}/],
  Atlassian: [/ATATT3/, /[\w=-]{40}[\w=-]*/],
  Databricks: [/dapi/, /[a-f0-9]{32}\b/],
  DigitalOcean: [/do[opr]_v1_/, /[a-f0-9]{64}/],
  Docker: [/dckr_[op]at_/, /[\w-]{20}[\w-]*/],
  Doppler: [/dp\.(?:pt|st|sa|ct)\./, /(?:[\w-]{1,35}\.)?[A-Za-z0-9]{40,44}/],
  GitHub: [/gh[pousr]_|github_pat_/, /\w{30}\w*/],
  GitLab: [/gl(?:pat|dt|rt|ptt|cbt|oas)-/, /[\w-]{20}[\w-]*/],
  "Google API key": [/AIza/, /[\w-]{35}/],
  "Google OAuth": [/ya29\.|GOCSPX-/, /[\w-]{20}[\w-]*/],
  Grafana: [/glsa_|glc_/, /\w{32}[\w=]*/],
  "Groq, Hugging Face, Replicate and others": [/gsk_|hf_|r8_|xai-|pplx-|ntn_/, /[A-Za-z0-9]{30}\w*/],
  JWT: [/eyJ/, /[\w-]{8}[\w-]*\.[\w-]{2}[\w-]*\.[\w-]*/],
  Linear: [/lin_(?:api|oauth)_/, /\w{32}\w*/],
  npm: [/npm_/, /[A-Za-z0-9]{36}\b/],
  PlanetScale: [/pscale_(?:tkn|pw|oauth)_/, /[\w-]{32}[\w-]*/],
  Postman: [/PMAK-/, /[a-f0-9-]{59}/],
  PyPI: [/pypi-AgE/, /[\w-]{40}[\w-]*/],
  RubyGems: [/rubygems_/, /[a-f0-9]{48}/],
  SendGrid: [/SG\./, /[\w-]{22}\.[\w-]{43}/],
  Sentry: [/sntry[su]_/, /[\w=]{40}[\w=]*/],
  Shopify: [/shp(?:at|ca|pa|ss)_/, /[a-fA-F0-9]{32}/],
  Slack: [/xox[abeoprs]-|xapp-/, /\d[\w-]{10}[\w-]*/],
  Stripe: [/[sr]k_(?:live|test)_|whsec_/, /[A-Za-z0-9]{16}[A-Za-z0-9]*/],
  Supabase: [/sbp_|sb_secret_/, /[\w-]{30}[\w-]*/],
  Tailscale: [/tskey-/, /[\w-]{24}[\w-]*/],
  Vault: [/hv[sbr]\./, /[\w-]{24}[\w-]*/],
};

/** Remit's own are found even when glued to other text. */
const REMIT_CREDENTIAL = /rmt_[A-Za-z]_[\w-]{43}/;

/** Addresses whose last part is the credential. The part before it stays, so the target does. */
const SECRET_ADDRESS =
  /(hooks\.slack\.com\/services\/\w{1,20}\/\w{1,20}\/|discord(?:app)?\.com\/api\/webhooks\/\d{1,24}\/|api\.telegram\.org\/bot\d{1,16}:)[\w-]{20}[\w-]*/;

const formats = Object.values(FORMATS);
const prefixes = formats.map(([prefix]) => prefix.source).join("|");
const tokens = formats.map(([prefix, body]) => `(?:${prefix.source})${body.source}`).join("|");

const ANY_PREFIX = new RegExp(`rmt_|slack\\.com|/webhooks/|telegram\\.org|${prefixes}`);
/** No ordinary word ends in one of these, so they count in the middle of a name too. */
const UNMISTAKABLE = /gh[pousr]_|github_pat_|glpat-|xox[abeoprs]-|sk-ant-|[sr]k_live_/;
/** Any other token starts a word, or follows an escape such as `\n` or `%3D`, or the `:-` of a default. */
const ANY_TOKEN = new RegExp(
  `${SECRET_ADDRESS.source}|${REMIT_CREDENTIAL.source}|(?:(?<=^|[^\\w-]|:-|\\\\[nrt]|%[0-9A-F]{2})|(?<=[_-])(?=${UNMISTAKABLE.source}))(?:${tokens})`,
  "g",
);

export function findTokens(text: string): Span[] {
  if (!ANY_PREFIX.test(text)) return [];
  return Array.from(text.matchAll(ANY_TOKEN), (match) => ({
    start: match.index + (match[1]?.length ?? 0),
    end: match.index + match[0].length,
  }));
}
