import type { z } from "zod";
import { createAgent } from "./agents/create-agent";
import { createAgentKey } from "./agents/create-agent-key";
import { getAgent, listAgents } from "./agents/read-agents";
import { updateAgent } from "./agents/update-agent";
import { approve, reject } from "./approvals/decide-approval";
import { expireApproval } from "./approvals/expire-approval";
import { getApproval, getInbox, listApprovals } from "./approvals/read-approvals";
import { listEvents, listIntentEvents } from "./audit/list-events";
import { verifyLog } from "./audit/verify-log";
import { proposeAction } from "./decisions/propose-action";
import { getAction, listActions } from "./decisions/read-actions";
import { performAction } from "./execution/perform-action";
import { reportResult } from "./execution/report-result";
import { createToken } from "./identity/create-token";
import { createUser } from "./identity/create-user";
import { getAccount } from "./identity/get-account";
import { inviteUser } from "./identity/invite-user";
import { listUsers } from "./identity/list-users";
import { revokeCredential } from "./identity/revoke-credential";
import { changePassword } from "./identity/set-password";
import { updateUser } from "./identity/update-user";
import { createIntent } from "./intents/create-intent";
import { approveIntent, rejectIntent } from "./intents/decide-intent";
import { completeIntent, failIntent, reportViolation } from "./intents/finish-intent";
import { haltIntent, resumeIntent } from "./intents/halt-intent";
import { liftConstraint } from "./intents/lift-constraint";
import { previewIntent } from "./intents/preview-intent";
import { getIntent, listIntents, listRevisions } from "./intents/read-intents";
import { reviseIntent } from "./intents/revise-intent";
import { submitIntent } from "./intents/submit-intent";
import type { Job } from "./use-case/job";
import { getWorldModel } from "./world-model/get-world-model";

/** Everything that a signed-in caller can do. The API and the panel both go through these. */
export const USE_CASES = {
  getAccount,
  changePassword,
  createToken,
  revokeCredential,
  createUser,
  listUsers,
  updateUser,
  inviteUser,
  createAgent,
  listAgents,
  getAgent,
  updateAgent,
  createAgentKey,
  previewIntent,
  createIntent,
  listIntents,
  getIntent,
  reviseIntent,
  listRevisions,
  submitIntent,
  approveIntent,
  rejectIntent,
  completeIntent,
  failIntent,
  reportViolation,
  haltIntent,
  resumeIntent,
  liftConstraint,
  listIntentEvents,
  proposeAction,
  listActions,
  getAction,
  reportResult,
  listApprovals,
  getInbox,
  getApproval,
  approve,
  reject,
  getWorldModel,
  listEvents,
  verifyLog,
} as const;

export type UseCaseName = keyof typeof USE_CASES;
export type InputOf<Name extends UseCaseName> = z.input<(typeof USE_CASES)[Name]["input"]>;
export type OutputOf<Name extends UseCaseName> = Awaited<ReturnType<(typeof USE_CASES)[Name]["run"]>>;

export const JOBS: readonly Job[] = [performAction, expireApproval];
