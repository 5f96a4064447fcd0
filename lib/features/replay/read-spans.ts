import { z } from "zod";
import { REPLAY_LIMITS } from "../../engine/replay/limits";
import { identifierSchema } from "../../engine/text";
import { notFound } from "../../platform/errors";
import { readJson } from "../use-case/stored-json";
import { query, type Call } from "../use-case/use-case";
import { downloadSchema } from "./download";
import { outlineOf } from "./outline";
import { findRun } from "./runs";
import { storedSpanSchema, type StoredSpan } from "./stored-span";

const input = z.object({ id: identifierSchema, step: identifierSchema });

async function findSpan(
  call: Call<z.infer<typeof input>>,
): Promise<{ span: StoredSpan; content: Buffer | undefined }> {
  const { db } = call.services;
  const run = await findRun(db, call.agents, call.input.id);
  const entry = (await outlineOf(call.services, run.id)).entries.find(({ key }) => key === call.input.step);
  const row = entry?.kind === "span" && (await db.span.findUnique({ where: { id: entry.placed.node.id } }));
  if (!row) throw notFound("span");
  const content = row.content === null ? undefined : Buffer.from(row.content, "base64");
  return { span: readJson(storedSpanSchema, row.body), content };
}

export const getSpan = query({
  permission: "intent:read",
  input,
  output: storedSpanSchema.extend({
    /** The start of an artifact that is text. */
    preview: z.string().optional(),
  }),
  async read(call) {
    const { span, content } = await findSpan(call);
    const preview = span.artifact?.isText
      ? content?.toString("utf8", 0, REPLAY_LIMITS.attributeChars)
      : undefined;
    return { ...span, preview };
  },
});

/** Always as plain bytes to save, whatever type it claims, so that no browser shows or runs it. */
export const getArtifact = query({
  permission: "intent:read",
  input,
  output: downloadSchema,
  async read(call) {
    const { span, content } = await findSpan(call);
    if (!content) throw notFound("artifact");
    return { name: span.name, mediaType: "application/octet-stream", chunks: [content] };
  },
});
