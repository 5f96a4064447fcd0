"use client";

import type { ReactNode } from "react";
import { reviewAnomaly } from "@/app/actions/anomalies";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { LIMITS } from "@/lib/engine/limits";
import type { AnomalyView } from "@/lib/features/anomalies/anomaly-view";

const REVIEWS = [
  {
    as: "acknowledged",
    trigger: "Acknowledge…",
    title: "Acknowledge this anomaly",
    description: "It was real. Its values stay out of the agent's baseline.",
    confirm: "Acknowledge",
  },
  {
    as: "false_alarm",
    trigger: "False alarm…",
    title: "Mark this as a false alarm",
    description:
      "It counts against its detector, its values join the baseline, and its throttle or extra checkpoints end.",
    confirm: "Mark as a false alarm",
  },
] as const;

/** One that has been reviewed offers the other review, as a correction. */
export function ReviewControls({ anomaly: { id, review, halting } }: { anomaly: AnomalyView }): ReactNode {
  return REVIEWS.filter(({ as }) => as !== review?.as).map(({ as, trigger, description, ...words }) => (
    <FormDialog
      key={as}
      trigger={
        <Button size="small" variant={review ? "quiet" : "secondary"}>
          {trigger}
        </Button>
      }
      description={`${description}${halting ? " The session stays halted until someone resumes it." : ""}`}
      submit={({ text }) => reviewAnomaly({ id, as, reason: text("reason") })}
      {...words}
    >
      <Textarea name="reason" label="Reason" maxLength={LIMITS.reasonChars} required />
    </FormDialog>
  ));
}
