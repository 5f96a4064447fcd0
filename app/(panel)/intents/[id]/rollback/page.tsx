import type { Metadata } from "next";
import type { ReactNode } from "react";
import { call, load, requireViewer } from "@/app/_server/call";
import { readQuery, type PageProps } from "@/app/_server/query";
import { glimpseOf } from "@/components/actions/action-parts";
import { PreviewOrRefusal } from "@/components/rollback/preview-or-refusal";
import { CoverageNotices } from "@/components/runners/coverage-notices";
import { withQuery } from "@/components/ui/address";
import { ButtonLink } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page";
import { counted } from "@/components/ui/words";
import { hasEnded } from "@/lib/engine/intent/lifecycle";

export const metadata: Metadata = { title: "Roll back" };

export default async function RollBackPage(props: PageProps): Promise<ReactNode> {
  await requireViewer("intent:rollback");
  const { id, ref, status, halted, structured } = await load("getIntent", await props.params);
  const { to, unreported } = await readQuery(props);
  const choices = { toActionId: to, includeUnreported: unreported !== undefined };
  const from = to === undefined ? undefined : (await load("getAction", { id: to })).action;
  const answer = await call("rollBackIntent", { id, preview: true, ...choices });
  // A preview itself lists the actions that had no checkpoint.
  const coverage = answer.ok ? undefined : await load("getCoverage", { id });
  const open = answer.ok ? answer.value.unreported : 0;
  const otherChoice = withQuery(`/intents/${id}/rollback`, {
    to,
    unreported: choices.includeUnreported ? undefined : "yes",
  });

  return (
    <>
      <PageHeader
        back={{ href: `/intents/${id}`, label: ref }}
        title="Roll back"
        lead={
          <>
            {from ? (
              <>
                Undoes <Code>{glimpseOf(from).target}</Code> and every action after it.
              </>
            ) : (
              <>
                Undoes all of the work on “<bdi>{structured.what}</bdi>”.
              </>
            )}{" "}
            Nothing changes until you confirm, and restored files can be put back afterwards.
          </>
        }
      />
      {coverage?.state === "runner_away" && (
        <Notice title="Nothing can be rolled back just now">
          Load this page again once the runner is back.
        </Notice>
      )}
      {coverage && <CoverageNotices coverage={coverage} isOpen />}
      {answer.ok && !hasEnded(status) && !halted && (
        <Notice title="The agent can still act">
          A rollback stops what Remit is running for it, but does not halt it, so it may make the same changes
          again.
        </Notice>
      )}
      {open > 0 && (
        <Notice
          tone="warn"
          title={`${counted(open, "action")} with no result`}
          action={
            <ButtonLink href={otherChoice}>
              {choices.includeUnreported ? "Leave those out" : "Include what changed since"}
            </ButtonLink>
          }
        >
          Changes are recorded with an action’s result. Without one, whatever has changed since its checkpoint
          may be anyone’s.
        </Notice>
      )}
      {coverage?.state !== "runner_away" && (
        <PreviewOrRefusal key={otherChoice} intentId={id} answer={answer} choices={choices} />
      )}
    </>
  );
}
