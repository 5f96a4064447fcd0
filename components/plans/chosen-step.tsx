import { X } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Code, RawRecord } from "@/components/ui/code";
import { Fact, Facts, ListFact } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import { RelativeTime, Time } from "@/components/ui/time";
import { counted, formatDuration } from "@/components/ui/words";
import type { PlanView, StepView } from "@/lib/features/plans/plan-view";
import type { Wait } from "@/lib/features/plans/step-store";
import { planHref } from "./addresses";
import { drawLive } from "./drawn-step";
import { FAILURES } from "./looks";
import { PerformedAction } from "./performed-action";
import { PlannedActions } from "./planned-step";
import { StepControls } from "./steering";
import { StepMarks } from "./step-marks";
import { StepName } from "./step-name";
import { StepRecords } from "./step-records";
import { Unread, useStepDetails } from "./use-step-details";

function Waiting({ wait: { detail, until, holder, approvalId } }: { wait: Wait }): ReactNode {
  const holderHref = holder && (holder.planId ? planHref(holder.planId) : `/intents/${holder.intentId}`);
  const href = approvalId ? `/approvals/${approvalId}` : holderHref;
  return (
    <Notice title={detail}>
      {until && (
        <>
          The wait ends <RelativeTime iso={until} />.{" "}
        </>
      )}
      {href && (
        <Link href={href} prefetch={false} className="link">
          {approvalId ? "Review it" : "See who holds it"}
        </Link>
      )}
    </Notice>
  );
}

function StepFacts({ step, why }: { step: StepView; why: string | undefined }): ReactNode {
  const { ownerName, owns, needs, lease, risky, attempt, restarts, startedAt, endedAt, skipped, leftovers } =
    step;
  return (
    <Facts>
      <Fact label="Skipped">
        {skipped && (
          <bdi>
            By {skipped.byName}: “{skipped.reason}”
          </bdi>
        )}
      </Fact>
      <ListFact label="Left standing" items={leftovers} />
      <Fact label="Purpose">{why && <bdi>{why}</bdi>}</Fact>
      <Fact label="Owner">
        <bdi>{ownerName}</bdi>
        {risky && ", in the strict queue for risky steps"}
      </Fact>
      <Fact label="Owns">{owns.length > 0 && <Code>{owns.join(", ")}</Code>}</Fact>
      <Fact label="Needs">{needs.length > 0 && <Code>{needs.join(", ")}</Code>}</Fact>
      <Fact label="Lease">
        {lease && (
          <>
            Held with fencing token {lease.token}
            {lease.hasQueue && ", along with the queue"}. It expires <RelativeTime iso={lease.expiresAt} />.
          </>
        )}
      </Fact>
      <Fact label="Started">
        {startedAt && (
          <>
            <Time iso={startedAt} />
            {endedAt && `, and ended ${formatDuration(Date.parse(endedAt) - Date.parse(startedAt))} later`}
            {attempt > 1 && ` · attempt ${attempt}`}
            {restarts > 0 && ` · ${counted(restarts, "restart")}`}
          </>
        )}
      </Fact>
    </Facts>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div role="group" aria-label={title} className="space-y-3 border-t p-4">
      <h3 className="text-muted text-xs font-semibold">{title}</h3>
      {children}
    </div>
  );
}

function bringIntoView(header: HTMLElement | null): void {
  header?.scrollIntoView({ block: "nearest" });
}

interface Props {
  plan: PlanView;
  step: StepView;
  maySteer: boolean;
  /** A person chose it, so it is brought into view. */
  isChosen: boolean;
  onClose: () => void;
}

export function ChosenStep({ plan, step, maySteer, isChosen, onClose }: Props): ReactNode {
  const query = useStepDetails(plan.id, step.position, 1);
  const detail = query.data?.items[0];
  const { status, failure, wait, attempt } = step;
  const isStuck = status === "held" || status === "failed";
  return (
    <section aria-label="Chosen step" className="bg-surface min-w-0 overflow-clip rounded-lg border">
      <div
        ref={isChosen ? bringIntoView : undefined}
        className="flex min-h-11 scroll-mb-48 flex-wrap items-center gap-x-3 gap-y-1 border-b px-4 py-1.5"
      >
        <h2 className="min-w-0 text-sm font-semibold">
          <StepName step={step} />
        </h2>
        <StepMarks step={drawLive(step)} />
        <Button variant="quiet" size="small" className="ml-auto" onClick={onClose}>
          <X aria-hidden /> All outputs
        </Button>
      </div>
      <div className="space-y-4 p-4">
        {(isStuck || (failure && status !== "done")) && (
          <Notice
            tone={status === "failed" ? "bad" : "warn"}
            title={failure && FAILURES[failure.class]}
            action={isStuck && maySteer && <StepControls id={plan.id} step={step} />}
          >
            {failure?.detail}
          </Notice>
        )}
        {wait && <Waiting wait={wait} />}
        <StepFacts step={step} why={detail?.why} />
        {!detail && <Unread what="the step" query={query} />}
      </div>
      {detail && detail.performed.length > 0 && (
        <Part title="What ran">
          <ol className="space-y-4">
            {detail.performed.map((performed) => (
              <PerformedAction key={performed.id} performed={performed} showsAttempt={attempt > 1} />
            ))}
          </ol>
        </Part>
      )}
      {detail && detail.records.length > 0 && (
        <Part title="Who, what, why and result">
          <StepRecords records={detail.records} />
        </Part>
      )}
      {detail && (
        <Part title="As planned">
          <PlannedActions step={detail} workspace={plan.workspace} />
          <RawRecord record={{ ...detail, ...step }} />
        </Part>
      )}
    </section>
  );
}
