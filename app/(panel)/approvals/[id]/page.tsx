import type { Metadata } from "next";
import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { loadPlanSteps } from "@/app/_server/directory";
import type { PageProps } from "@/app/_server/query";
import { ApprovalPanel } from "@/components/approvals/approval-panel";
import { BackLink } from "@/components/ui/page";

export const metadata: Metadata = { title: "Approval" };

const QUEUE_LENGTH = 8;

export default async function ApprovalPage({ params }: PageProps): Promise<ReactNode> {
  const [viewer, approval, inbox] = await Promise.all([
    requireViewer(),
    load("getApproval", await params),
    load("getInbox", { limit: QUEUE_LENGTH }),
  ]);
  const { subject } = approval;
  const run = subject.kind === "sandbox" ? await load("getSandboxRun", { id: subject.runId }) : undefined;
  const change =
    subject.kind === "world_model" ? await load("getChange", { id: subject.changeId }) : undefined;
  const plan =
    subject.kind === "plan"
      ? { plan: await load("getPlan", { id: subject.planId }), steps: await loadPlanSteps(subject.planId) }
      : undefined;
  return (
    <div className="space-y-2">
      <BackLink href="/approvals" label="Approvals" />
      <ApprovalPanel
        key={approval.id}
        initial={approval}
        run={run}
        change={change}
        plan={plan}
        inbox={inbox}
        inboxLimit={QUEUE_LENGTH}
        viewerId={viewer.id}
      />
    </div>
  );
}
