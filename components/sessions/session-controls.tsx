"use client";

import type { ReactNode } from "react";
import { liftBlock, raiseBudget, readModelContent } from "@/app/actions/sessions";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Textarea } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { formatMeasure, MEASURES, type Scope } from "@/lib/engine/gateway/measures";
import { LIMITS } from "@/lib/engine/limits";
import type { SessionView } from "@/lib/features/gateway/session-view";
import { BudgetFields, readBudget } from "./budget-fields";

const REASON = <Textarea name="reason" label="Reason" rows={2} maxLength={LIMITS.reasonChars} />;

export function LiftBlock({ session: { id, agentName } }: { session: SessionView }): ReactNode {
  return (
    <FormDialog
      trigger={
        <Button size="small" className="text-ink">
          Lift block…
        </Button>
      }
      title={`Let ${agentName} go on`}
      description="What this session has repeated so far is forgotten. If it goes round as often again, it is blocked again."
      confirm="Lift the block"
      submit={({ optional }) => liftBlock({ id, reason: optional("reason") })}
    >
      {REASON}
    </FormDialog>
  );
}

export function RaiseBudget({ session, scope }: { session: SessionView; scope: Scope }): ReactNode {
  const { id, agentName, budgets } = session;
  const { limits, used } = budgets[scope];
  return (
    <FormDialog
      trigger={
        <Button size="small" className="text-ink">
          Raise budget…
        </Button>
      }
      title={scope === "day" ? `Raise today's budget of ${agentName}` : "Raise this session's budget"}
      description={
        scope === "day"
          ? "It holds for all of the agent's sessions, until midnight UTC."
          : "It holds for this session only. The agent's other sessions keep their budget."
      }
      confirm="Raise the budget"
      submit={(values) =>
        raiseBudget({ id, scope, ...readBudget(values), reason: values.optional("reason") })
      }
    >
      <BudgetFields
        budget={limits}
        measures={MEASURES.filter((measure) => limits[measure] !== undefined)}
        hintFor={(measure) => `${formatMeasure(measure, used[measure])} used`}
      />
      {REASON}
    </FormDialog>
  );
}

export function ReadContent({ id }: { id: string }): ReactNode {
  return (
    <FormDialog
      trigger={<Button size="small">Content…</Button>}
      title="The request and its answer"
      description="They may hold anything that the agent has read. The audit log records that you opened them."
      confirm="Open, on the record"
      submit={() => readModelContent({ id })}
      revealNote="As they were relayed, with the secrets that Remit recognises taken out."
      reveal={({ request, answer, cut }) => (
        <>
          {cut && <Notice tone="warn" title="Only the start was kept, since the whole was too long." />}
          <CodeBlock label="Request" text={request} />
          <CodeBlock label="Answer" text={answer} />
        </>
      )}
    />
  );
}
