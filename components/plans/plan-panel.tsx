"use client";

import { useQuery } from "@tanstack/react-query";
import { Workflow } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import { useMemo, useState, type ReactNode } from "react";
import { POLL_MS, readApi } from "@/components/shell/read-api";
import { ConnectionBadge } from "@/components/timeline/connection-badge";
import { useStream } from "@/components/timeline/use-stream";
import { withQuery } from "@/components/ui/address";
import { Code } from "@/components/ui/code";
import { Fact, Facts } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import { Card, EmptyState } from "@/components/ui/page";
import type { PlanSummary, PlanView } from "@/lib/features/plans/plan-view";
import { planKey } from "./addresses";
import { ChosenStep } from "./chosen-step";
import { drawLive } from "./drawn-step";
import { FindingsCard } from "./findings-card";
import { GatesFact } from "./gates-fact";
import { HandoffsCard } from "./handoffs-card";
import { ImpactFacts } from "./impact-facts";
import { STEP_STATUSES } from "./looks";
import { OutputsCard } from "./outputs-card";
import { PlanHeader } from "./plan-header";
import { PlanNotice } from "./plan-notice";
import { SealCard } from "./seal-card";
import { STEPS_VIEWS, StepsCard, type StepsChoice } from "./steps-card";

/** The whole plan is read each time, so a larger one is read less often. */
const rereadMsOf = ({ steps }: PlanView): number => Math.min(250 + steps.length, 3000);

/** The step that needs a person. It stays in view while it is dealt with, and afterwards unless another needs one. */
function useStuckStep({ steps }: PlanView): string | undefined {
  const [last, setLast] = useState<string>();
  const stuck = ["held", "failed"].flatMap((wanted) => steps.filter(({ status }) => status === wanted));
  const now = (stuck.find(({ id }) => id === last) ?? stuck[0])?.id ?? last;
  if (now !== last) setLast(now);
  return now;
}

/** A failed plan with no roles goes on if its failed step is retried or skipped. */
const canGoOn = ({ status, endedAt, hasRoles, fault }: PlanView): boolean =>
  endedAt ? !hasRoles && fault === "step_failed" : status !== "cancelling";

function AboutCard({ plan }: { plan: PlanView }): ReactNode {
  const { impact, why, authorName, workspace, approvalId } = plan;
  if (!impact) return null;
  return (
    <Card title="Impact">
      <ImpactFacts impact={impact} />
      <Facts>
        <Fact label="Workspace">
          <Code>{workspace}</Code>
        </Fact>
        <Fact label="Author">
          <bdi>{authorName}</bdi>
          {why && <bdi>: “{why}”</bdi>}
        </Fact>
        <GatesFact plan={plan} />
        <Fact label="Approval">
          {approvalId && (
            <Link href={`/approvals/${approvalId}`} prefetch={false} className="link">
              See who was asked, and what they said
            </Link>
          )}
        </Fact>
      </Facts>
    </Card>
  );
}

interface Props {
  initial: PlanView;
  rounds: PlanSummary[];
  /** Where its intent's stream goes on from. */
  lastSeq: number;
  may: { steer: boolean; cancel: boolean };
}

export function PlanPanel({ initial, rounds, lastSeq, may }: Props): ReactNode {
  const { id, intentId } = initial;
  const { data: plan, error } = useQuery({
    queryKey: planKey(id),
    queryFn: ({ signal }) => readApi<PlanView>(`/plans/${id}`, signal),
    initialData: initial,
    // It may have changed between the page and the start of the stream.
    refetchOnMount: "always",
    // A wait can change with another intent's work, of which this stream tells nothing.
    refetchInterval: ({ state }) => (state.error !== null || !state.data?.endedAt) && 5 * POLL_MS,
  });
  const [after] = useState(lastSeq);
  const connection = useStream(intentId, after, {
    queryKey: planKey(id),
    rereadMs: rereadMsOf(plan),
    refreshMsOf: ({ type }) => (/^(?:plan|handoff|intent)\./.test(type) ? 100 : undefined),
  });

  const query = useSearchParams();
  // The address is read once and then only written. Until a step is chosen, the one that needs a person shows.
  const [choice, setChoice] = useState<StepsChoice>(() => ({
    view: STEPS_VIEWS.find((view) => view === query.get("view")),
    ...(query.get("step") && { step: query.get("step") ?? undefined }),
  }));
  const stuckId = useStuckStep(plan);
  const stepId = "step" in choice ? choice.step : stuckId;
  function choose(changes: StepsChoice): void {
    const chosen = { ...choice, ...changes };
    setChoice(chosen);
    history.replaceState(null, "", withQuery(location.pathname, chosen));
  }

  const drawn = useMemo(() => plan.steps.map(drawLive), [plan.steps]);
  const step = plan.steps.find((each) => each.id === stepId);
  const maySteer = may.steer && canGoOn(plan);
  return (
    <>
      <PlanHeader plan={plan} rounds={rounds} mayCancel={may.cancel} />
      {error && (
        <Notice tone="bad" role="alert" title="The plan could not be read, so this may be out of date">
          {error.message} Remit keeps trying.
        </Notice>
      )}
      <PlanNotice
        plan={plan}
        nextRound={rounds.find(({ round }) => round === plan.round + 1)}
        maySteer={maySteer}
      />
      {drawn.length > 0 ? (
        <StepsCard
          steps={drawn}
          looks={STEP_STATUSES}
          choice={{ ...choice, step: stepId }}
          onChoose={choose}
          aside={!plan.endedAt && <ConnectionBadge connection={connection} />}
        />
      ) : (
        <Card flush>
          <EmptyState icon={Workflow} title="This plan has no steps">
            {!plan.endedAt && "They appear here once the architect has designed it."}
          </EmptyState>
        </Card>
      )}
      {stepId !== undefined && !step && <Notice tone="warn" title="This plan has no such step" />}
      {step && (
        <ChosenStep
          key={step.id}
          plan={plan}
          step={step}
          isChosen={"step" in choice}
          maySteer={maySteer}
          onClose={() => choose({ step: undefined })}
        />
      )}
      {!step && plan.steps.some(({ startedAt }) => startedAt) && (
        <OutputsCard plan={plan} onChoose={(chosen) => choose({ step: chosen })} />
      )}
      <FindingsCard findings={plan.findings} />
      {plan.status === "sealed" && <SealCard plan={plan} />}
      <HandoffsCard plan={plan} />
      <AboutCard plan={plan} />
    </>
  );
}
