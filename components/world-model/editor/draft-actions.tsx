import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { proposeChange } from "@/app/actions/world-model";
import { Button } from "@/components/ui/button";
import type { Outcome } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import type { FormValues } from "@/components/ui/form-values";
import { readRequestFields, RequestFields } from "@/components/world-model/changes/request-fields";
import type { Check } from "./use-check";
import type { DraftState } from "./use-draft";

export function DraftActions({
  state: { draft, edited, setDraft },
  check,
  ready,
}: {
  state: DraftState;
  check: Check;
  ready: boolean;
}): ReactNode {
  const router = useRouter();

  async function propose(values: FormValues): Promise<Outcome<unknown>> {
    const result = await proposeChange({
      ...readRequestFields(values),
      change_type: "replace_model",
      proposed_change: { yaml: draft.yaml },
      base_version: draft.baseVersion,
    });
    if (result.ok) {
      setDraft(undefined);
      router.push(`/world-model/changes/${result.value.id}`);
    } else if (result.problem.code === "stale_base") {
      check.again();
      return {
        ok: false,
        problem: {
          detail:
            "Another change came into force meanwhile. Close this, merge your draft into it, and submit again.",
        },
      };
    }
    return result;
  }

  return (
    <>
      <FormDialog
        trigger={<Button disabled={!edited}>Discard…</Button>}
        title="Discard this draft"
        description="The editor goes back to the model in force."
        confirm="Discard my changes"
        danger
        submit={() => Promise.resolve({ ok: true, value: setDraft(undefined) })}
      />
      <FormDialog
        trigger={
          <Button variant="primary" disabled={!ready}>
            Submit…
          </Button>
        }
        title="Submit this change"
        description="A manager or an admin sees it with its back-test. Nothing changes until they approve."
        confirm="Submit for approval"
        submit={propose}
      >
        <RequestFields />
      </FormDialog>
    </>
  );
}
