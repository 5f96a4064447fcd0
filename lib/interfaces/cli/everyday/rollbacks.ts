import type { RollbackView } from "../../../features/rollback/rollback-view";
import type { Step } from "../../../features/rollback/stored-rollback";
import { field } from "./layout";
import type { Outcome, Verb } from "./run-verb";

interface Choices {
  yes?: boolean;
  leaveOut?: string[];
  reason?: string;
}

interface Extent {
  intent: string;
  to?: string;
  attributedOnly?: boolean;
  includeUnreported?: boolean;
}

function describeStep({ path, database, before, after, observed, cause }: Step): string {
  const name = database === undefined ? path : `the database ${database}`;
  if (cause !== undefined) return `${name}, because ${cause}`;
  const notes = [
    before === null && "comes back",
    after === null && "goes",
    observed && "observed: may be a person's",
  ];
  return notes.some(Boolean) ? `${name} (${notes.filter(Boolean).join("; ")})` : name;
}

function describeRollback(rollback: RollbackView, url: string): string[] {
  const { id, state, changes, moreChanges, compensations, processes, variables, irreversible, unreported } =
    rollback;
  const steps = (...statuses: Step["status"][]): string[] =>
    changes.filter(({ status }) => statuses.includes(status)).map(describeStep);
  const restored = steps("planned", "restored");
  return [
    ...field(state === "finished" ? "Restored" : "To restore", restored.length > 0 ? restored : "nothing"),
    ...field("", moreChanges > 0 && `and ${moreChanges} more`),
    ...field("Failed", steps("failed")),
    ...field("Left alone", steps("conflict", "stays", "left_out")),
    ...field(
      "Calls",
      compensations.map(({ description, status }) => `${description}: ${status}`),
    ),
    ...field(
      "Processes",
      processes.map(({ name, pid, status }) => `${name} (process:${pid}): ${status}`),
    ),
    ...field("Variables", variables),
    ...field(
      "Cannot undo",
      irreversible.map(({ description }) => description),
    ),
    ...field(
      "No result",
      unreported > 0 && `${unreported} of the actions. Only --include-unreported covers their changes.`,
    ),
    ...field("Report", id !== undefined && `${url}/rollbacks/${id}`),
    ...(state === "preview" ? ["", "This is a preview. Add --yes to go ahead."] : []),
  ];
}

function shown(rollback: RollbackView, url: string): Outcome {
  const { state, verified, fault } = rollback;
  const failure = {
    preview: undefined,
    running: "It is still under way.",
    finished: verified
      ? undefined
      : fault
        ? `Nothing was restored, because ${fault}.`
        : "Not all of it succeeded.",
  }[state];
  return { answer: rollback, lines: () => describeRollback(rollback, url), failure };
}

export const rollBack: Verb<Choices & Extent> = async ({ api, url }, given) => {
  const { intent: id, to: toActionId, yes, leaveOut, reason, attributedOnly, includeUnreported } = given;
  return shown(
    await api("rollBackIntent", {
      id,
      preview: !yes,
      toActionId,
      leaveOut,
      reason,
      attributedOnly,
      includeUnreported,
    }),
    url,
  );
};

export const undo: Verb<Choices & { rollback: string }> = async (
  { api, url },
  { rollback: id, yes, leaveOut, reason },
) => shown(await api("undoRollback", { id, preview: !yes, leaveOut, reason }), url);
