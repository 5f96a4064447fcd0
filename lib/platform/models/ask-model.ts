import { z } from "zod";
import type { Model, Provider } from "./model-settings";

export const MAX_ANSWER_BYTES = 1_048_576;
const MAX_ANSWER_TOKENS = 4096;

export interface Question<Answer> {
  instructions: string;
  text: string;
  answer: z.ZodType<Answer>;
  seconds: number;
}

/** `failure` completes a sentence about the model. It quotes nothing, as a provider's error may repeat the key. */
export type Reply<Answer> = { answer: Answer } | { failure: string };

interface Dialect {
  path: string;
  headers(key: string | undefined): Record<string, string>;
  body(question: Question<unknown>, schema: object): object;
  text: z.ZodType<string>;
}

const DIALECTS: Record<Provider, Dialect> = {
  anthropic: {
    path: "/v1/messages",
    headers: (key) => ({ "anthropic-version": "2023-06-01", ...(key && { "x-api-key": key }) }),
    body: ({ instructions, text }, schema) => ({
      max_tokens: MAX_ANSWER_TOKENS,
      system: instructions,
      messages: [{ role: "user", content: text }],
      output_config: { format: { type: "json_schema", schema } },
    }),
    text: z
      .object({ content: z.array(z.object({ text: z.string().default("") })) })
      .transform(({ content }) => content.map(({ text }) => text).join("")),
  },
  openai: {
    path: "/v1/chat/completions",
    headers: (key) => ({ ...(key && { authorization: `Bearer ${key}` }) }),
    body: ({ instructions, text }, schema) => ({
      messages: [
        { role: "system", content: instructions },
        { role: "user", content: text },
      ],
      response_format: { type: "json_schema", json_schema: { name: "answer", strict: true, schema } },
    }),
    text: z
      .object({ choices: z.array(z.object({ message: z.object({ content: z.string() }) })) })
      .transform(({ choices }) => choices[0]?.message.content ?? ""),
  },
};

async function readBounded({ body }: Response): Promise<string | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    if ((size += chunk.length) > MAX_ANSWER_BYTES) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** Local models often put their thinking, or a code fence, around the JSON. */
function parseAnswer<Answer>(body: string, dialect: Dialect, schema: z.ZodType<Answer>): Reply<Answer> {
  try {
    const text = dialect.text.parse(JSON.parse(body)).split("</think>").at(-1) ?? "";
    return { answer: schema.parse(JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1))) };
  } catch {
    return { failure: "gave an answer that does not fit the schema" };
  }
}

/** Asks once for an answer that fits a schema. It never rejects. */
export async function askModel<Answer>(model: Model, question: Question<Answer>): Promise<Reply<Answer>> {
  const dialect = DIALECTS[model.provider];
  const { $schema, ...schema } = z.toJSONSchema(question.answer);
  const signal = AbortSignal.timeout(question.seconds * 1000);
  try {
    const response = await fetch(model.url + dialect.path, {
      method: "POST",
      headers: { "content-type": "application/json", ...dialect.headers(model.key) },
      body: JSON.stringify({ model: model.name, ...dialect.body(question, schema) }),
      // A redirect would carry the key to another host.
      redirect: "manual",
      signal,
    });
    const body = await readBounded(response);
    if (!response.ok) return { failure: `answered with status ${response.status}` };
    if (body === undefined) return { failure: `gave an answer of over ${MAX_ANSWER_BYTES} bytes` };
    return parseAnswer(body, dialect, question.answer);
  } catch {
    return {
      failure: signal.aborted ? `did not answer within ${question.seconds} s` : "could not be reached",
    };
  }
}
