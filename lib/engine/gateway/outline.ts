import type { Api } from "./apis";
import { readHistory, type Turn } from "./history";
import { GATEWAY_LIMITS } from "./limits";
import { countOf, membersOf, textOf, type Members } from "./loose";

/** What the gateway needs to know of a request. */
export interface Outline {
  /** On the high side for prose and code, since nobody knows the count before the provider does. */
  inputTokens: number;
  /** The most that its answers can be together, where the request says. */
  outputCeiling: number | undefined;
  answers: number;
  history: Turn[];
  /** The Responses API's name for a history that the provider holds. */
  continues: string | undefined;
  /** The provider will hold this answer, for a later request to continue: under this name, or else the answer's id. */
  heldAs: { conversation: string | undefined } | undefined;
}

const BYTES_PER_TOKEN = 3;
const ATTACHMENT_TOKENS = 2000;
const ENCODED = /^(?:data:[\w/+.-]+;base64,|[\w+/-]{256})/;
const SURPLUS_FROM = ATTACHMENT_TOKENS * BYTES_PER_TOKEN;

/** Where the providers take images, files and sealed reasoning. Elsewhere, base64 is text and is billed as such. */
const HOLDS_BYTES = /^(?:(?:image_)?url|file_data|encrypted_content|(?:thought_?)?signature)$/i;
const SAYS_KIND = ["media_type", "mimeType", "mime_type", "format"];

function isAttachment(name: string, { type, ...siblings }: Members): boolean {
  if (name === "result") return type === "image_generation_call";
  if (name !== "data") return HOLDS_BYTES.test(name);
  return type === "redacted_thinking" || (type !== "text" && SAYS_KIND.some((kind) => kind in siblings));
}

/** The bytes of images and files beyond what they count for. NaN if the value is nested too deeply. */
function surplusBytes(value: unknown, depth: number): number {
  if (typeof value !== "object" || value === null) return 0;
  if (depth > GATEWAY_LIMITS.modelRequestDepth) return NaN;
  let surplus = 0;
  for (const [name, member] of Object.entries(value)) {
    if (typeof member !== "string") surplus += surplusBytes(member, depth + 1);
    else if (member.length > SURPLUS_FROM && isAttachment(name, membersOf(value)) && ENCODED.test(member))
      surplus += member.length - SURPLUS_FROM;
  }
  return surplus;
}

function ceilingAndAnswers(api: Api, body: Members): [unknown, unknown] {
  switch (api) {
    case "chat":
      return [body.max_completion_tokens ?? body.max_tokens, body.n];
    case "responses":
      return [body.max_output_tokens, 1];
    case "messages":
      return [body.max_tokens, 1];
    case "gemini": {
      const config = membersOf(body.generationConfig ?? body.generation_config);
      return [
        config.maxOutputTokens ?? config.max_output_tokens,
        config.candidateCount ?? config.candidate_count,
      ];
    }
  }
}

/** No provider gives more answers to one request. */
const MOST_ANSWERS = 128;

/** Undefined if the body is nested too deeply. */
export function outlineRequest(api: Api, body: Members, bytes: number): Outline | undefined {
  const surplus = surplusBytes(body, 1);
  if (Number.isNaN(surplus)) return undefined;
  const [ceiling, wanted] = ceilingAndAnswers(api, body).map(countOf);
  const answers = Math.min(wanted || 1, MOST_ANSWERS);
  const conversation = textOf(body.conversation) ?? textOf(membersOf(body.conversation).id);
  const chains = api === "responses";
  return {
    inputTokens: Math.ceil((bytes - surplus) / BYTES_PER_TOKEN),
    outputCeiling: ceiling ? ceiling * answers : undefined,
    answers,
    history: readHistory(api, body),
    continues: chains ? (textOf(body.previous_response_id) ?? conversation) : undefined,
    heldAs: chains && body.store !== false ? { conversation } : undefined,
  };
}
