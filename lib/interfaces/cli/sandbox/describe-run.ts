import type { ReviewedChange, RunView } from "../../../features/sandbox/run-view";
import { field } from "../everyday/layout";
import { wholeForTerminal } from "../output";

const LISTED = 50;

const STANDINGS: Record<ReviewedChange["status"], string | undefined> = {
  ready: undefined,
  barred: "never applied",
  conflict: "changed meanwhile, so it is left alone",
  already: "the workspace has this already",
  applying: "being applied",
  applied: "applied",
  failed: "failed",
  not_applied: "not applied",
};

const SKIPS = {
  special: "a socket, pipe or device",
  unreadable: "unreadable",
  remit_data: "Remit's own data",
};

const oneLine = (text: string): string => wholeForTerminal(text).join("\\n");

export function describeChange({ path, before, after, status, note }: ReviewedChange): string {
  const verb = !before ? "added" : after ? "changed" : "deleted";
  const entry = after ?? before;
  const ending = entry?.kind === "folder" ? "/" : entry?.kind === "link" ? ` -> ${entry.target}` : "";
  const [was, is] = [before, after].map((side) => side && "mode" in side && side.mode.toString(8));
  const remarks = [
    was && is && was !== is && `mode ${was} to ${is}`,
    STANDINGS[status] && [STANDINGS[status], note].filter(Boolean).join(": "),
  ].filter(Boolean);
  return `${verb.padEnd(8)} ${oneLine(path + ending + (remarks.length > 0 ? `  (${remarks.join("; ")})` : ""))}`;
}

export function describeRun(run: RunView, url: string): string[] {
  const { id, state, approvalId, changes, skipped, uncheckedBecause } = run;
  const unnamed = skipped.count - skipped.named.length;
  return [
    ...changes.slice(0, LISTED).map(describeChange),
    ...(changes.length > LISTED ? [`… and ${changes.length - LISTED} more`] : []),
    ...(changes.length > 0 ? [""] : []),
    ...field("Run", id),
    ...field(
      "State",
      {
        review: "waiting for review",
        withdrawn: "withdrawn, as its intent has ended or none of its changes may be applied",
        unchanged: "it changed nothing, except perhaps what git ignores",
      }[state as string] ?? state,
    ),
    ...field("Not copied", [
      ...skipped.named.map(({ path, cause }) => `${path} (${SKIPS[cause]})`),
      ...(unnamed > 0 ? [`and ${unnamed} more`] : []),
    ]),
    ...field("Not compared", uncheckedBecause),
    ...field("Review", approvalId && `${url}/approvals/${approvalId}`),
    ...field("Or here", state === "review" && `remit sandbox diff|apply|discard|export ${id}`),
  ];
}
