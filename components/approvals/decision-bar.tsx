import type { ComponentProps, ReactNode } from "react";
import { approve, reject } from "@/app/actions/approvals";
import { signInAgainPath } from "@/components/identity/return-path";
import { Button, ButtonLink } from "@/components/ui/button";
import { Textarea } from "@/components/ui/field";
import { Form, FormProblem, Submit, type Outcome } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { counted } from "@/components/ui/words";
import { describePermission } from "@/lib/engine/capture/describe";
import { LIMITS } from "@/lib/engine/limits";
import type { ApprovalView } from "@/lib/features/approvals/approval-view";
import type { Result } from "@/lib/interfaces/panel/bridge";
import { DecisionKeys, KeyFor } from "./decision-keys";
import { NarrowDialog } from "./narrow-dialog";
import { approvalsSoFar } from "./outcomes";
import type { Review } from "./use-review";

interface Props extends Omit<ComponentProps<typeof DecisionKeys>, "children"> {
  approval: ApprovalView;
  review: Review | undefined;
  /** Sees every answer, so that the page can show what became of the approval. */
  settle: (answer: Promise<Result<ApprovalView>>) => Promise<Outcome<unknown>>;
}

function approveLabel(approval: ApprovalView, review: Review | undefined): string {
  const { subject, quorum } = approval;
  const mine = approvalsSoFar(approval) + 1;
  if (mine < quorum) return `Add approval ${mine} of ${quorum}`;
  if (subject.kind === "sandbox") return `Apply ${counted(review?.selected.size ?? 0, "change")}`;
  if (subject.kind === "intent") return "Approve for this intent";
  if (subject.kind === "agent") return "Approve and change the agent";
  if (subject.kind === "world_model") return "Approve and put in force";
  if (subject.kind === "rollout")
    return subject.proof === "proven" ? "Adopt for all tasks" : "Adopt as not proven";
  if (subject.kind === "plan") return "Approve and run the plan";
  return subject.execute ? "Approve and run once" : "Approve once";
}

function refusalOf({
  subject,
  agentName,
}: ApprovalView): Record<"verb" | "title" | "description" | "confirm" | "hint", string> {
  const usual = {
    verb: "Refuse",
    title: subject.kind === "action" ? "Refuse this action" : "Refuse this request",
    description: "The intent goes on, with what it was already allowed.",
    confirm: "Refuse and tell the agent",
    hint: `${agentName} can read this, so say what it should do instead.`,
  };
  if (subject.kind === "agent")
    return { ...usual, description: "The agent stays as it is.", hint: "Its owner can read this." };
  if (subject.kind === "world_model") {
    return {
      ...usual,
      title: "Refuse this change",
      description: "The world model stays as it is.",
      confirm: "Refuse and keep the rules",
      hint: "Its requester can read this.",
    };
  }
  if (subject.kind === "rollout") {
    return {
      ...usual,
      title: "Refuse this adoption",
      description: `${subject.ref} ends, and new tasks get the baseline. The candidate can be tested again, but from the start.`,
      confirm: "Refuse and end the rollout",
      hint: "It is shown on the rollout.",
    };
  }
  if (subject.kind === "plan")
    return {
      ...usual,
      title: "Refuse this plan",
      description: `None of its steps runs. ${usual.description}`,
    };
  if (subject.kind === "sandbox") {
    const description = "The workspace stays as it is. The changes can still be exported as a patch.";
    return {
      ...usual,
      verb: "Discard",
      title: "Discard these changes",
      description,
      confirm: "Discard them",
    };
  }
  if (subject.kind !== "intent" || !subject.opening) return usual;
  const description = "The intent ends, and every further action under it is denied.";
  return { ...usual, description, confirm: "Refuse and end the intent" };
}

export function DecisionBar({ approval, review, settle, ...keys }: Props): ReactNode {
  const { id, subjectHash, subject, standing, agentName, grantable, signInAgain } = approval;
  const mayApprove = standing.mayApprove && !signInAgain;
  const shown = { id, subjectHash };
  const refusal = refusalOf(approval);
  const note = standing.exception
    ? "You made this request, but nobody else can approve it. Your approval is recorded as an exception."
    : (signInAgain ?? standing.whyNot);

  return (
    <DecisionKeys {...keys}>
      {note && <p className="text-muted text-sm">{note}</p>}
      {standing.mayReject && (
        <div className="flex flex-wrap items-end gap-2 max-sm:*:grow">
          {signInAgain && (
            <ButtonLink variant="primary" href={signInAgainPath(`/approvals/${id}`)}>
              Sign in again to approve
              <KeyFor decision="a" />
            </ButtonLink>
          )}
          {mayApprove && (
            <Form
              className="space-y-2 max-sm:w-full"
              submit={() => settle(approve({ ...shown, changes: review && [...review.selected] }))}
            >
              <FormProblem />
              <Submit className="max-sm:w-full" disabled={review?.selected.size === 0}>
                {approveLabel(approval, review)}
                <KeyFor decision="a" />
              </Submit>
            </Form>
          )}
          {mayApprove && subject.kind === "intent" && (
            <NarrowDialog
              permissions={subject.structured.permissions}
              approve={(narrow) => settle(approve({ ...shown, narrow }))}
            />
          )}
          {mayApprove && grantable && (
            <FormDialog
              trigger={
                <Button>
                  Approve for this intent…
                  <KeyFor decision="i" />
                </Button>
              }
              title="Approve for this intent"
              description={`This action goes ahead, and ${agentName} may do the following without asking until the intent ends or the grant expires.`}
              confirm="Approve and stop asking"
              submit={() => settle(approve({ ...shown, forIntent: true }))}
            >
              <ul className="list-disc space-y-1 pl-5 text-sm">
                {grantable.map((permission, index) => (
                  <li key={index}>{describePermission(permission)}</li>
                ))}
              </ul>
            </FormDialog>
          )}
          {standing.mayApproveInEmergency && (
            <FormDialog
              trigger={
                <Button>
                  Emergency approval…
                  <KeyFor decision="e" />
                </Button>
              }
              title="Approve your own request"
              description="Only for when this cannot wait for someone else. It is recorded as an exception, and whatever it grants lasts an hour."
              confirm="Approve as an emergency"
              danger
              submit={({ text }) => settle(approve({ ...shown, emergency: true, reason: text("reason") }))}
            >
              <Textarea
                name="reason"
                label="Why it cannot wait"
                rows={3}
                required
                maxLength={LIMITS.reasonChars}
              />
            </FormDialog>
          )}
          <FormDialog
            trigger={
              <Button className="text-bad sm:ml-auto">
                {refusal.verb}…<KeyFor decision="r" />
              </Button>
            }
            title={refusal.title}
            description={refusal.description}
            confirm={refusal.confirm}
            danger
            submit={({ optional }) => settle(reject({ ...shown, reason: optional("reason") }))}
          >
            <Textarea
              name="reason"
              label="Reason"
              rows={3}
              maxLength={LIMITS.reasonChars}
              hint={refusal.hint}
            />
          </FormDialog>
        </div>
      )}
    </DecisionKeys>
  );
}
