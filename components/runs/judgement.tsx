"use client";

import { useState, type ReactNode } from "react";
import { judgeRun } from "@/app/actions/runs";
import { Textarea } from "@/components/ui/field";
import { Form, FormProblem, Submit } from "@/components/ui/form";
import { counted, formatCount } from "@/components/ui/words";
import { DifferenceRow, ReplayGaps, ShiftTotals } from "@/components/world-model/back-test/back-test-report";
import type { OutputOf } from "@/lib/features/use-cases";

type Report = OutputOf<"judgeRun">;

export function Judgement({ report, agentName }: { report: Report; agentName: string }): ReactNode {
  const { under, replayed, counts, differences } = report;
  const differing = Object.values(counts).reduce((sum, count) => sum + count, 0);
  return (
    <div className="@container space-y-3">
      <p role="status" className="text-sm">
        {replayed === 0
          ? "This run has no action that could be judged again."
          : `Of ${counted(replayed, "action")}, ${differing === 0 ? "none" : formatCount(differing)} would be decided differently under ${under}.`}
      </p>
      {differing > 0 && <ShiftTotals counts={counts} />}
      <ReplayGaps {...report} />
      {differences.length > 0 && (
        <ul aria-label="Differences" className="divide-y overflow-clip rounded-lg border">
          {differences.map((row) => (
            <DifferenceRow key={row.actionId} row={{ agentName, ...row }} />
          ))}
        </ul>
      )}
      {differences.length < differing && (
        <p className="text-muted text-xs">The list has the first {formatCount(differences.length)}.</p>
      )}
    </div>
  );
}

/** The draft starts as `inForce`, the YAML of the model in force. */
export function DraftJudgement({
  id,
  agentName,
  inForce,
}: {
  id: string;
  agentName: string;
  inForce: string;
}): ReactNode {
  const [report, setReport] = useState<Report>();
  return (
    <>
      <Form
        submit={({ text }) => {
          setReport(undefined);
          return judgeRun({ id, yaml: text("yaml") });
        }}
        onDone={setReport}
      >
        <Textarea
          name="yaml"
          label="Draft"
          hint="Edit the model in force, or paste another. It is not stored."
          defaultValue={inForce}
          rows={12}
          spellCheck={false}
          className="font-mono"
          required
        />
        <FormProblem />
        <Submit variant="secondary">Judge under the draft</Submit>
      </Form>
      {report && <Judgement report={report} agentName={agentName} />}
    </>
  );
}
