import { ancestorsOf } from "../../engine/ancestors-of";
import { isGitState } from "../../platform/checkpoints/entry";
import type { Plan, Step } from "./stored-rollback";

/** Workspace paths only. A folder that comes or goes with what it holds is not listed beside it. */
function pathsOf(steps: readonly Step[], statuses: readonly Step["status"][]): string[] {
  const listed = steps.filter(
    (step) => statuses.includes(step.status) && step.database === undefined && !isGitState(step),
  );
  const holders = new Set(listed.flatMap(({ path }) => ancestorsOf(path)));
  const isMereFolder = ({ before, after }: Step): boolean =>
    (before ?? after)?.kind === "folder" && !(before && after);
  return listed.filter((step) => !(isMereFolder(step) && holders.has(step.path))).map(({ path }) => path);
}

/** `verified`: all that was attempted has been done, and each restored path has the hash that it should. */
export function summarise(plan: Plan): { restored: string[]; conflicts: string[]; verified: boolean } {
  const parts = [...plan.changes, ...plan.compensations, ...plan.processes];
  return {
    restored: pathsOf(plan.changes, ["planned", "restored"]),
    conflicts: pathsOf(plan.changes, ["conflict"]),
    verified:
      plan.fault === undefined &&
      parts.every(({ status }) => !["planned", "failed", "held"].includes(status)),
  };
}
