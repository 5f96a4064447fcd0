"use client";

import type { ReactNode } from "react";
import { attestInvariant } from "@/app/actions/world-model";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { capitalise } from "@/lib/engine/capture/prose";
import { LIMITS } from "@/lib/engine/limits";
import type { InvariantView } from "@/lib/features/world-model/invariant-view";

export function AttestDialog({
  id,
  description,
  evidenceRequired,
}: Pick<InvariantView, "id" | "description" | "evidenceRequired">): ReactNode {
  const wanted = evidenceRequired.length > 0 ? evidenceRequired : [undefined];
  return (
    <FormDialog
      trigger={
        <Button size="small" aria-label={`Attest ${id}…`}>
          Attest…
        </Button>
      }
      title={`Attest ${id}`}
      description={`You state, under your name, that this holds: “${description}” Link to each piece of evidence, or say what was found.`}
      confirm="Attest that it holds"
      submit={({ text }) =>
        attestInvariant({
          id,
          evidence: wanted.map((requirement, index) => ({
            requirement,
            document: text(`evidence.${index}.document`),
          })),
        })
      }
    >
      {wanted.map((requirement = "Evidence", index) => (
        <Input
          key={index}
          name={`evidence.${index}.document`}
          label={capitalise(requirement.replaceAll("_", " "))}
          required
          maxLength={LIMITS.reasonChars}
        />
      ))}
    </FormDialog>
  );
}
