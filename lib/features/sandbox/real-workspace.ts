import type { Survey } from "../../platform/checkpoints/checkpoints";
import { isSameEntry, type PathChange } from "../../platform/checkpoints/entry";
import { storeLimits } from "../checkpoints/take-checkpoint";
import type { Services } from "../services";
import type { SandboxRun, Step } from "./run-store";

export async function realWorkspaceOf(services: Services, run: SandboxRun): Promise<Omit<Survey, "named">> {
  return { workspace: run.site.workspace, limits: await storeLimits(services) };
}

export const changeOf = (run: SandboxRun, { index }: Step): PathChange => run.changes()[index] as PathChange;

/** Compares each `chosen` step with what the workspace holds now. */
export async function checkSteps(
  services: Services,
  run: SandboxRun,
  steps: readonly Step[],
): Promise<Step[]> {
  const chosen = steps.filter(({ status }) => status === "chosen");
  const entries = await services.localHost.checkpoints.inspect(
    await realWorkspaceOf(services, run),
    chosen.map((step) => changeOf(run, step).path),
  );
  const found = new Map(chosen.map((step, at) => [step, entries[at]]));
  return steps.map((step) => {
    const entry = found.get(step);
    if (entry === undefined) return step;
    const { before, after } = changeOf(run, step);
    const status = isSameEntry(entry, before)
      ? "planned"
      : isSameEntry(entry, after)
        ? "already"
        : "conflict";
    return { index: step.index, status };
  });
}
