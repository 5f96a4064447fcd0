import type { Option } from "@/components/ui/field";
import type { Outcome } from "@/components/ui/form";
import type { Edit } from "@/lib/engine/world-model/changes/request";

/** Whom a rule can name. */
export interface Directory {
  /** By id. */
  agents: Option[];
  teams: string[];
}

export interface FormContext extends Directory {
  yaml: string;
  /** Makes the edit in the draft. */
  write: (edit: Edit) => Promise<Outcome<unknown>>;
}

export const refusalAt = (path: string, message: string): Outcome<never> => ({
  ok: false,
  problem: { detail: message, errors: [{ path, message }] },
});
