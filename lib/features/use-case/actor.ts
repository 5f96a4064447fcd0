import type { Role } from "../../engine/access/permissions";

/** Who is calling, and with which token, key or browser session. */
export interface Actor {
  id: string;
  name: string;
  role: Role | "agent";
  credentialId: string;
}

/** The actor of whatever Remit does by itself. */
export const SYSTEM = "system";

/** The approver of a grant that an agent's owner typed, where the agent trusts prompts. */
export const PROMPT = "prompt";
