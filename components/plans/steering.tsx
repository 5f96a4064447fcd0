import { Ban, RotateCw, SkipForward } from "lucide-react";
import type { ReactNode } from "react";
import { cancelPlan, retryPlan, skipInPlan } from "@/app/actions/plans";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { LIMITS } from "@/lib/engine/limits";
import type { PlanView, StepView } from "@/lib/features/plans/plan-view";

function Reason({ required = false, hint }: { required?: boolean; hint: string }): ReactNode {
  return (
    <Textarea
      name="reason"
      label="Reason"
      rows={3}
      required={required}
      maxLength={LIMITS.reasonChars}
      hint={hint}
    />
  );
}

export function CancelPlan({ id }: { id: string }): ReactNode {
  return (
    <FormDialog
      trigger={
        <Button className="text-bad">
          <Ban aria-hidden /> Cancel plan…
        </Button>
      }
      title="Cancel this plan"
      description="Steps that are under way are stopped and undone, and no others start. Those that are done or held stay as they are: roll the intent back to undo those."
      confirm="Stop and cancel the plan"
      danger
      submit={({ optional }) => cancelPlan({ id, reason: optional("reason") })}
    >
      <Reason hint="Optional. The agents can read it." />
    </FormDialog>
  );
}

/** For a step that is held or has failed. */
export function StepControls({ id, step }: { id: string; step: StepView }): ReactNode {
  const { id: stepId, status, leftovers } = step;
  const isHeld = status === "held";
  return (
    <div className="text-ink flex flex-wrap gap-2">
      {(isHeld || leftovers.length === 0) && (
        <FormDialog
          trigger={
            <Button size="small">
              <RotateCw aria-hidden /> Retry…
            </Button>
          }
          title={`Retry “${stepId}”`}
          description={
            isHeld
              ? "It goes on from the action at which it stopped, whose file changes are put back first. Whatever else that action had done may be done twice."
              : "It has been undone, and starts again from its first action. The steps that need it follow if it passes."
          }
          confirm={isHeld ? "Go on with the step" : "Run the step again"}
          submit={() => retryPlan({ id, stepId })}
        />
      )}
      <FormDialog
        trigger={
          <Button size="small">
            <SkipForward aria-hidden /> Skip…
          </Button>
        }
        title={`Skip “${stepId}”`}
        description="It is left as it is, unchecked, and the steps that need it run as if it were done."
        confirm="Skip it and go on"
        submit={({ text }) => skipInPlan({ id, stepId, reason: text("reason") })}
      >
        <Reason required hint="The seal shows who skipped it, and why." />
      </FormDialog>
    </div>
  );
}

const STAND_INS = {
  architect: { verb: "Pass the design", effect: "The plan goes on as if the architect had passed it." },
  coordinator: {
    verb: "Release the plan",
    effect: "The plan goes on as if the coordinator had released it.",
  },
  verifier: {
    verb: "Certify the work",
    effect: "The plan is sealed as certified by you, and its intent is completed once its own checks pass.",
  },
};

/** For a plan that is held as a whole: its rounds are spent, or an agent gave no answer. */
export function HoldControls({ plan: { id, heldAt, fault, passes } }: { plan: PlanView }): ReactNode {
  const isReleasing = heldAt === "in_review" && passes.review !== undefined;
  const role = heldAt === "verifying" ? "verifier" : isReleasing ? "coordinator" : "architect";
  const hasGate = heldAt === "verifying" || (heldAt === "in_review" && fault !== "denied");
  const { verb, effect } = STAND_INS[role];
  const again = fault
    ? {
        label: "Grant one more round",
        description: "This plan ends as failed, and the architect designs another from its findings.",
        confirm: "Send it back to the architect",
      }
    : {
        label: `Ask the ${role} again`,
        description: `The ${role} gets a new handoff, with the full time to answer.`,
        confirm: "Ask again",
      };
  return (
    <div className="text-ink flex flex-wrap gap-2">
      <FormDialog
        trigger={<Button size="small">{again.label}…</Button>}
        title={again.label}
        description={again.description}
        confirm={again.confirm}
        submit={() => retryPlan({ id })}
      />
      {hasGate && (
        <FormDialog
          trigger={<Button size="small">{verb} yourself…</Button>}
          title={`${verb} in the ${role}’s place`}
          description={effect}
          confirm={verb}
          submit={({ text }) => skipInPlan({ id, reason: text("reason") })}
        >
          <Reason required hint="It is recorded with your name." />
        </FormDialog>
      )}
    </div>
  );
}
