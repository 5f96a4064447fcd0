import { withQuery } from "@/components/ui/address";

export function planHref(planId: string, stepId?: string): string {
  return withQuery(`/plans/${planId}`, { step: stepId });
}

/** Everything under this key is read again when the plan's intent has news. */
export function planKey(planId: string): string[] {
  return ["plan", planId];
}
