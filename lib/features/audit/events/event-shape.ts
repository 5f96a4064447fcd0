import { z } from "zod";
import { clip } from "../../../engine/capture/prose";

const MAX_QUOTED_CHARS = 160;

/** `facts` stay for ever and hold nothing that anyone typed. `content` is hashed with a salt. */
export function event<Facts extends z.ZodRawShape, Content extends z.ZodRawShape>(
  facts: Facts,
  content: Content,
): z.ZodObject<{ facts: z.ZodObject<Facts>; content: z.ZodObject<Content> }> {
  return z.object({ facts: z.object(facts), content: z.object(content) });
}

/** One sentence for people about each type of event. */
export type Sentences<Events> = {
  [Type in keyof Events]: (event: z.infer<Events[Type]>, actor: string) => string;
};

export function quote(text: string): string {
  const line = text
    .slice(0, MAX_QUOTED_CHARS * 2)
    .replace(/\s+/g, " ")
    .trim();
  return `“${clip(line, MAX_QUOTED_CHARS)}”`;
}

export const because = (reason: string | undefined): string => (reason ? `: ${quote(reason)}` : ".");

export { counted } from "../../../engine/counted";
