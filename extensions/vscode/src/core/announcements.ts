import { glimpseOf } from "@/components/actions/action-parts";
import { headlineOf } from "@/components/approvals/headline";
import { RISKS } from "@/components/ui/risk-badge";
import { counted } from "@/components/ui/words";
import type { ApprovalView } from "@/lib/features/approvals/approval-view";
import { EDITOR_LIMITS } from "./limits";
import { forNotification } from "./plain-text";

/** It leads to a view and decides nothing, since a line of text cannot show all that would be approved. */
export interface Announcement {
  text: string;
  path: string;
}

function announcementOf(approval: ApprovalView): Announcement {
  const { id, subject, riskLevel } = approval;
  const target = subject.kind === "action" ? `: ${glimpseOf(subject.action).target}` : "";
  return {
    text: forNotification(`${RISKS[riskLevel].label}. ${headlineOf(approval)}${target}`),
    path: `/approvals/${id}`,
  };
}

/** What to tell of `held`, leaving out the ids in `told`, and the ids to remember afterwards. */
export function announce(
  held: readonly ApprovalView[],
  told: readonly string[],
): { announcements: Announcement[]; told: string[] } {
  const known = new Set(told);
  const news = held.filter(({ id }) => !known.has(id));
  const summary = {
    text: `${counted(news.length, "new approval")} wait in this workspace.`,
    path: "/approvals",
  };
  return {
    announcements: news.length > EDITOR_LIMITS.editorNotifications ? [summary] : news.map(announcementOf),
    told: [...told, ...news.map(({ id }) => id)].slice(-EDITOR_LIMITS.editorRemembered),
  };
}
