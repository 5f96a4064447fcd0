import type { AgentIdentity } from "../audience";
import type { WorldModelDocument } from "../schema/document";

/** What a model is checked against on a server. */
export interface Installation {
  agents: (AgentIdentity & { id: string; name: string })[];
  teams: string[];
  /** How many active people may decide held actions and requests, and changes. */
  people: { approvers: number; managers: number };
  /** The ids that open intents mention, each with one such intent's ref. */
  mentions: Record<string, string>;
}

export interface Surroundings {
  now: Date;
  installation?: Installation | undefined;
  /** The model that this one would replace. */
  previous?: WorldModelDocument | undefined;
}
