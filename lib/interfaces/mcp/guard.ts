import { z } from "zod";
import { decisionSchema, reasonSchema } from "../../engine/policy/judgement";
import { screenedSchema } from "../../features/mcp/pinned";
import type { InputOf } from "../../features/use-cases";

const answered = z.object({
  decision: decisionSchema,
  reasons: z.array(reasonSchema),
  checkpoint: z.string().optional(),
});

/** What the firewall needs of each answer. Anything less is a fault, so no other server's 200 can pass for leave. */
export const ANSWERS = {
  screenTools: z.object({ tools: z.array(screenedSchema) }),
  proposeToolCall: answered.extend({
    id: z.string(),
    twin: z.boolean(),
    joined: z.boolean(),
    approvalUrl: z.string().optional(),
  }),
  holdAction: answered,
  reportToolResult: z.object({ notice: z.string().optional() }),
} as const;

export type Question = keyof typeof ANSWERS;
export type AnswerTo<Name extends Question> = z.output<(typeof ANSWERS)[Name]>;

/** The way to Remit's use cases: directly in the server, and over its API from `remit mcp wrap`. */
export type Guard = <Name extends Question>(
  name: Name,
  input: InputOf<Name>,
  signal?: AbortSignal,
) => Promise<AnswerTo<Name>>;

/** The server that is guarded, and whose calls these are. */
export interface Post
  extends
    Pick<InputOf<"proposeToolCall">, "intentId" | "sessionId" | "workspaces" | "folders">,
    Pick<InputOf<"screenTools">, "server" | "transport"> {
  guard: Guard;
  /** In place of the usual limits. */
  holdSeconds?: number | undefined;
  /** For a fault that no client is waiting to hear of. */
  warn(message: string): void;
}
