"use client";

import { History } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { rollBackIntent, undoRollback } from "@/app/actions/rollbacks";
import { Button, ButtonLink } from "@/components/ui/button";
import { Choice, Input } from "@/components/ui/field";
import { Form, FormProblem, Submit } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { Card, EmptyState } from "@/components/ui/page";
import { counted, formatCount } from "@/components/ui/words";
import { ancestorsOf } from "@/lib/engine/ancestors-of";
import type { RollbackView } from "@/lib/features/rollback/rollback-view";
import type { Step } from "@/lib/features/rollback/stored-rollback";
import { BeyondFiles } from "./beyond-files";
import { Irreversible, NotRestored } from "./not-restored";
import { StepList } from "./step-list";

interface Props {
  intentId: string;
  preview: RollbackView;
  /** What was previewed. */
  choices: { undoesId: string } | { toActionId: string | undefined; includeUnreported: boolean };
}

/** Leaving out a folder leaves out all in it, so one that also holds the agent's own changes is not among these. */
function observedAmong(steps: readonly Step[]): Step[] {
  const holdOwn = new Set(steps.flatMap(({ observed, path }) => (observed ? [] : ancestorsOf(path))));
  return steps.filter(({ observed, path }) => observed && !holdOwn.has(path));
}

export function RollbackPreview({ intentId, preview, choices }: Props): ReactNode {
  const router = useRouter();
  const [leftOut, setLeftOut] = useState<ReadonlySet<string>>(new Set());
  const redoes = "undoesId" in choices;
  const planned = preview.changes.filter(({ status }) => status === "planned");
  const mayChoose = ({ path }: Step): boolean => !ancestorsOf(path).some((folder) => leftOut.has(folder));
  const observed = observedAmong(planned);
  const { compensations, processes, variables, previewHash, moreChanges } = preview;
  const hasWork = planned.length + compensations.length + processes.length + variables.length > 0;
  const toggle = (key: string): void =>
    setLeftOut(new Set(leftOut.has(key) ? [...leftOut].filter((each) => each !== key) : [...leftOut, key]));

  async function submit(reason: string | undefined): ReturnType<typeof rollBackIntent> {
    const common = { leaveOut: [...leftOut], previewHash, reason };
    const answer = await (redoes
      ? undoRollback({ id: choices.undoesId, ...common })
      : rollBackIntent({ id: intentId, ...choices, ...common }));
    if (!answer.ok && answer.problem.code === "stale_approval") router.refresh();
    return answer;
  }

  return (
    <Form
      leaves
      className="space-y-5"
      submit={({ optional }) => submit(optional("reason"))}
      onDone={({ id }) => router.push(`/rollbacks/${id}`)}
    >
      <Irreversible rollback={preview} />
      {observed.length > 0 && (
        <Notice
          tone="warn"
          title={`${counted(observed.length, "change")} may be a person’s work`}
          action={
            <Button onClick={() => setLeftOut(new Set([...leftOut, ...observed.map(({ path }) => path)]))}>
              Leave out all observed
            </Button>
          }
        >
          Those marked Observed happened while an action ran, and Remit cannot tell who made them.
        </Notice>
      )}
      {planned.length > 0 && (
        <Card title={redoes ? "What will be put back" : "What the rollback will do"}>
          <StepList
            intentId={intentId}
            steps={planned}
            redoes={redoes}
            selection={{
              isSelected: (step) => mayChoose(step) && !leftOut.has(step.path),
              toggle: ({ path }) => toggle(path),
              canSelect: mayChoose,
            }}
          />
          {planned.some(({ inferred }) => inferred) && (
            <p className="text-muted text-xs">
              Changes made during a script in the sandbox are taken to be the script’s. Leave out any that
              someone made at that very time.
            </p>
          )}
          {moreChanges > 0 && (
            <p className="text-muted text-sm">
              {formatCount(moreChanges)} more are not listed, and will be restored too.
            </p>
          )}
        </Card>
      )}
      <BeyondFiles
        rollback={preview}
        choiceFor={(key, label) => (
          <Choice label={label} checked={!leftOut.has(key)} onChange={() => toggle(key)} />
        )}
      />
      <NotRestored intentId={intentId} rollback={preview} redoes={redoes} />
      {hasWork ? (
        <Card>
          <Input name="reason" label="Reason" hint="Optional. It is kept in the audit log." />
          <FormProblem />
          <div className="flex flex-wrap gap-2">
            <Submit variant="danger">{redoes ? "Undo the rollback" : "Roll back now"}</Submit>
            <ButtonLink href={`/intents/${intentId}`}>Cancel</ButtonLink>
          </div>
        </Card>
      ) : (
        <Card>
          <EmptyState icon={History} title="There is nothing to restore" />
        </Card>
      )}
    </Form>
  );
}
