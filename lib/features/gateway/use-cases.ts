import { readModelContent } from "./content";
import { getSpend } from "./get-spend";
import { liftBlock } from "./lift-block";
import { raiseBudget } from "./raise-budget";
import { listModelRequests } from "./read-requests";
import { getAgentSession, listAgentSessions } from "./read-sessions";

export const GATEWAY_USE_CASES = {
  listAgentSessions,
  getAgentSession,
  liftBlock,
  raiseBudget,
  listModelRequests,
  readModelContent,
  getSpend,
} as const;
