"use client";

import { Check, Flag, History, MessageSquarePlus, Pause, Pencil, Play } from "lucide-react";
import type { ReactNode } from "react";
import * as actions from "@/app/actions/intents";
import { Button, ButtonLink } from "@/components/ui/button";
import { Choice, Textarea } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { Abilities } from "./abilities";

const REASON = <Textarea name="reason" label="Reason" hint="Optional. It is kept in the audit log." />;

export function IntentControls({ id, may }: { id: string; may: Abilities }): ReactNode {
  return (
    <>
      {may.editDraft && (
        <ButtonLink href={`/intents/${id}/edit`}>
          <Pencil aria-hidden /> Edit draft
        </ButtonLink>
      )}
      {may.editDraft && (
        <FormDialog
          trigger={<Button variant="primary">Submit…</Button>}
          title="Submit this draft"
          description="Its constraints apply at once. Whatever it asks for beyond the agent’s profile waits for approval."
          confirm="Submit request"
          submit={() => actions.submitIntent({ id })}
        />
      )}
      {may.followUp && (
        <FormDialog
          trigger={
            <Button>
              <MessageSquarePlus aria-hidden /> Follow up
            </Button>
          }
          title="Follow up"
          description="New constraints apply at once. New permissions wait for approval, and the earlier ones stay in force meanwhile."
          confirm="Send follow-up"
          submit={({ text }) => actions.reviseIntent({ id, rawInput: text("rawInput") })}
        >
          <Textarea name="rawInput" label="Follow-up request" rows={4} required />
        </FormDialog>
      )}
      {may.halt && (
        <FormDialog
          trigger={
            <Button>
              <Pause aria-hidden /> Halt
            </Button>
          }
          title="Halt the agent"
          description="What Remit is running for it is stopped. Every action of this agent session is denied, in this intent and in later ones, until a person resumes it. To stop its other sessions too, an admin disables the agent."
          confirm="Halt the agent"
          danger
          submit={({ optional }) => actions.haltIntent({ id, reason: optional("reason") })}
        >
          {REASON}
        </FormDialog>
      )}
      {may.resume && (
        <FormDialog
          trigger={
            <Button variant="primary">
              <Play aria-hidden /> Resume
            </Button>
          }
          title="Resume the agent"
          description="Its actions are judged as usual again."
          confirm="Lift the halt"
          submit={({ optional }) => actions.resumeIntent({ id, reason: optional("reason") })}
        >
          {REASON}
        </FormDialog>
      )}
      {may.rollBack && (
        <ButtonLink href={`/intents/${id}/rollback`}>
          <History aria-hidden /> Roll back…
        </ButtonLink>
      )}
      {may.complete && (
        <FormDialog
          trigger={
            <Button>
              <Check aria-hidden /> Complete
            </Button>
          }
          title="Complete this intent"
          description="Its checks are run, if it has any. Once they pass it ends for good: open approvals are withdrawn, and further actions are denied."
          confirm="Mark as completed"
          submit={() => actions.completeIntent({ id })}
        />
      )}
      {may.end && (
        <FormDialog
          trigger={<Button className="text-bad">Reject…</Button>}
          title="Reject this intent"
          description="It ends for good: open approvals are withdrawn, and further actions are denied. Nothing is undone."
          confirm="Reject and end the intent"
          danger
          submit={({ optional }) =>
            (optional("failed") ? actions.failIntent : actions.rejectIntent)({
              id,
              reason: optional("reason"),
            })
          }
        >
          {REASON}
          {may.fail && <Choice name="failed" label="Record that the work failed" />}
        </FormDialog>
      )}
      {may.reportViolation && (
        <FormDialog
          trigger={
            <Button aria-label="Report a violation" title="Report a violation">
              <Flag aria-hidden />
            </Button>
          }
          title="Report a violation"
          description="Records that the agent went beyond this intent, and ends it as violated."
          confirm="Mark as violated"
          danger
          submit={({ text }) => actions.reportViolation({ id, reason: text("reason") })}
        >
          <Textarea name="reason" label="What happened" required />
        </FormDialog>
      )}
    </>
  );
}

export function LiftConstraint({
  id,
  constraintId,
  description,
}: {
  id: string;
  constraintId: string;
  description: string;
}): ReactNode {
  return (
    <FormDialog
      trigger={
        <Button variant="quiet" size="small" className="-my-1" aria-label={`Lift “${description}”`}>
          Lift
        </Button>
      }
      title="Lift this constraint"
      description={`“${description}” stops applying, here and in the agent session’s later intents.`}
      confirm="Lift the constraint"
      danger
      submit={({ optional }) => actions.liftConstraint({ id, constraintId, reason: optional("reason") })}
    >
      {REASON}
    </FormDialog>
  );
}
