import { checkDraft, editDraft } from "@/app/actions/world-model";
import type { Outcome } from "@/components/ui/form";
import type { Edit } from "@/lib/engine/world-model/changes/request";

async function errorsIn(yaml: string): Promise<string[]> {
  const checked = await checkDraft({ yaml });
  return checked.ok
    ? checked.value.problems.filter(({ severity }) => severity === "error").map(({ message }) => message)
    : [checked.problem.detail];
}

/** The draft with the edit made. One that brings errors is refused, so that they can be put right in its form. */
export async function writeEdit(yaml: string, edit: Edit): Promise<Outcome<{ yaml: string }>> {
  const edited = await editDraft({ ...edit, yaml });
  if (!edited.ok) return edited;
  const errors = await errorsIn(edited.value.yaml);
  const known = errors.length > 0 ? await errorsIn(yaml) : [];
  const brought = errors.filter((message) => !known.includes(message));
  return brought.length > 0 ? { ok: false, problem: { detail: brought.join(" ") } } : edited;
}
