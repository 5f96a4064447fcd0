import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { ActionBlocks, EffectsFact, ReasonsFact } from "@/components/actions/action-detail";
import { CheckList } from "@/components/actions/check-list";
import { readApi } from "@/components/shell/read-api";
import { CodeBlock, RawRecord } from "@/components/ui/code";
import { Fact, Facts } from "@/components/ui/facts";
import { plural } from "@/components/ui/words";
import type { Verdict } from "@/lib/features/decisions/verdict";
import type { ActionStep } from "./steps";

/** Outputs are large and are not in the log, so each is read when its step is opened. */
function Output({ actionId }: { actionId: string }): ReactNode {
  const { data, isError } = useQuery({
    queryKey: ["action", actionId],
    queryFn: ({ signal }) => readApi<Verdict>(`/actions/${actionId}`, signal),
  });
  if (!data)
    return (
      <p className="text-muted text-sm">
        {isError ? "The output could not be read." : "Reading the output…"}
      </p>
    );
  return data.result?.output ? <CodeBlock label="Output" text={data.result.output} /> : null;
}

function resultOf({ result, verdict: { facts } }: ActionStep): string {
  if (result) {
    const exit = result.exitCode === undefined ? "" : `, with exit code ${result.exitCode}`;
    return `${result.ok ? "Succeeded" : "Failed"}${exit}. ${result.performedBy === "server" ? "Remit ran it." : "The agent reported this."}`;
  }
  if (facts.decision !== "allow")
    return facts.decision === "ask" ? "It waits for a person." : "It was not allowed to run.";
  return facts.execute ? "Remit is running it." : "The agent has not reported one.";
}

export function ActionStepDetail({ step, workspace }: { step: ActionStep; workspace: string }): ReactNode {
  const { facts, content } = step.verdict;
  const { contentBytes } = content.action.parameters;
  return (
    <>
      <ActionBlocks action={content.action} />
      <Facts>
        <ReasonsFact label="Why" reasons={content.reasons} suggestions />
        <Fact label="Checks">
          <CheckList checks={facts.checks} />
        </Fact>
        <EffectsFact label="Effects" effects={content.effects} workspace={workspace} />
        <Fact label="Content">
          {typeof contentBytes === "number" && `${plural(contentBytes, "byte")}, which the log does not keep`}
        </Fact>
        <Fact label="Result">{resultOf(step)}</Fact>
        <Fact label="Approval">
          {facts.approvalId && (
            <Link href={`/approvals/${facts.approvalId}`} className="link">
              {facts.decision === "ask" ? "Review it" : "See the decision"}
            </Link>
          )}
        </Fact>
        <Fact label="Judged under">
          World model {facts.worldModelVersion}, revision {facts.intentRevision} of the intent
        </Fact>
      </Facts>
      {step.result && <Output actionId={facts.actionId} />}
      <RawRecord record={step.events} />
    </>
  );
}
