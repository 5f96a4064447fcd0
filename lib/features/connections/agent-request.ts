import { z } from "zod";
import { folderSchema, nameSchema } from "../../engine/text";
import { redactText } from "../../platform/redaction/redact";
import { locationSchema, modeSchema, rootsSchema } from "../agents/agents";

export const machineSchema = nameSchema.overwrite(redactText);

/** What `remit connect` asks for. Whatever it leaves out stays as it is, or for a new agent takes its default. */
export const agentRequestSchema = z.object({
  client: z.string().regex(/^[a-z][a-z0-9-]{0,39}$/, "must be a client's name, such as claude-code"),
  machine: machineSchema,
  home: folderSchema.optional(),
  /** Where the command was run. It joins a local agent's default roots. */
  cwd: folderSchema.optional(),
  workspaces: rootsSchema.optional(),
  location: locationSchema.optional(),
  /** The client runs on the server's machine, so an admin's agent is local by default. */
  sameMachine: z.boolean().optional(),
  mode: modeSchema.optional(),
  trustPrompts: z.boolean().optional(),
});
export type AgentRequest = z.output<typeof agentRequestSchema>;
