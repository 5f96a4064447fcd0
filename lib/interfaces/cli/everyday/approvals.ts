import type { RiskLevel } from "../../../engine/risk";
import type { ApprovalView } from "../../../features/approvals/approval-view";
import { describeApproval, summarise } from "./describe-approval";
import { localTime, table, type PageFlags } from "./layout";
import type { Outcome, Verb } from "./run-verb";

/** The server checks the values of these, as of every other flag. */
interface Filters extends PageFlags {
  status: ApprovalView["status"] | "all";
  kind?: ApprovalView["kind"];
  risk?: RiskLevel;
  intent?: string;
}

export interface VoteFlags {
  reason?: string;
  emergency?: boolean;
  subjectHash?: string;
}

const COLUMNS: Record<string, (approval: ApprovalView) => string | undefined> = {
  ID: ({ id }) => id,
  STATUS: ({ status }) => status,
  KIND: ({ kind }) => kind,
  RISK: ({ riskLevel }) => riskLevel,
  AGENT: ({ agentName }) => agentName,
  EXPIRES: ({ status, expiresAt }) => (status === "pending" ? localTime(expiresAt) : undefined),
  WHAT: ({ subject }) => summarise(subject),
};

const shown = (approval: ApprovalView, url: string): Outcome => ({
  answer: approval,
  lines: () => describeApproval(approval, url),
});

export const list: Verb<Filters> = async ({ api }, { status, kind, risk, intent, limit, cursor }) => {
  const page = await api("listApprovals", {
    status: status === "all" ? undefined : status,
    kind,
    riskLevel: risk,
    intentId: intent === undefined ? undefined : (await api("getIntent", { id: intent })).id,
    limit,
    cursor,
  });
  const none = status === "pending" ? "Nothing waits for approval." : "There are no such approvals.";
  return { answer: page, lines: () => table(page, COLUMNS, none) };
};

export const show: Verb<{ approval: string }> = async ({ api, url }, { approval: id }) => {
  const approval = await api("getApproval", { id });
  const { subject } = approval;
  const backTest =
    subject.kind === "world_model" ? await api("getBackTest", { id: subject.backTestId }) : undefined;
  return { answer: approval, lines: () => describeApproval(approval, url, backTest) };
};

export const approve: Verb<VoteFlags & { approval: string; forIntent?: boolean }> = async (
  { api, url },
  { approval, reason, emergency, subjectHash, forIntent },
) => shown(await api("approve", { id: approval, reason, emergency, subjectHash, forIntent }), url);

export const reject: Verb<{ approval: string; reason?: string }> = async (
  { api, url },
  { approval, reason },
) => shown(await api("reject", { id: approval, reason }), url);
