import type { ReactNode } from "react";
import { UndoFact } from "@/components/approvals/undo-fact";
import { Code } from "@/components/ui/code";
import { Annotated, Fact, Facts, ListFact } from "@/components/ui/facts";
import { counted, formatCount } from "@/components/ui/words";
import { describeImpact } from "@/lib/engine/plans/describe-impact";
import type { Impact } from "@/lib/engine/plans/impact";

const PURPOSES = { apply: "would", check: "would, as its check,", undo: "would, to undo itself," };

const andMore = (count: number, { length }: readonly unknown[]): string =>
  count > length ? `…and ${formatCount(count - length)} more` : "";

function NamesFact({ label, names, count }: { label: string; names: string[]; count: number }): ReactNode {
  return (
    <Fact label={label}>
      {count > 0 && (
        <>
          <Code>{names.join(", ")}</Code> {andMore(count, names)}
        </>
      )}
    </Fact>
  );
}

function ObjectionsFact(props: { label: string; objections: Impact["asks"]; count: number }): ReactNode {
  const { label, objections, count } = props;
  const items = objections.map(({ stepId, part, action, reasons }, index) => (
    <Annotated key={index} note={reasons.join(" ")}>
      <Code>{stepId}</Code> {PURPOSES[part]} {action}
    </Annotated>
  ));
  return <ListFact label={label} items={[...items, andMore(count, objections)].filter(Boolean)} />;
}

export function ImpactFacts({ impact }: { impact: Impact }): ReactNode {
  const { reversible, handed, risky, scripts, unsandboxed, counts } = impact;
  const unseen = [
    scripts > 0 && `${counted(scripts, "action")} would run code that Remit cannot see into.`,
    handed > 0 &&
      `The engineer chooses the actions of ${counted(handed, "step")}. Each is judged when it comes.`,
  ].filter(Boolean);
  return (
    <Facts>
      <Fact label="In all">It {describeImpact(impact)}.</Fact>
      <ObjectionsFact label="Denied" objections={impact.denials} count={counts.denials} />
      <ObjectionsFact label="Needs approval" objections={impact.asks} count={counts.asks} />
      <UndoFact lasting={!reversible || unsandboxed > 0}>
        {!reversible
          ? "Not all of it. A rollback cannot undo some of its actions."
          : unsandboxed > 0
            ? "Only by each step’s own undo. A rollback reaches nothing that it changes beyond the workspace."
            : "Probably. Nothing that it is seen to do is permanent."}
      </UndoFact>
      <Fact label="Sandbox">
        {unsandboxed > 0 && (
          <strong className="text-bad font-medium">
            {counted(unsandboxed, "command")} {unsandboxed === 1 ? "runs" : "run"} outside it, with all the
            rights of the server’s account, or for a remote agent of the one that runs its runner.
          </strong>
        )}
      </Fact>
      <NamesFact label="Owns or changes" names={impact.changes} count={counts.changes} />
      <NamesFact label="Connects to" names={impact.hosts} count={counts.hosts} />
      <NamesFact label="Capabilities" names={impact.capabilities} count={counts.capabilities} />
      <Fact label="Strict queue">{risky > 0 && `${counted(risky, "risky step")}, one at a time.`}</Fact>
      <ListFact label="Not known yet" items={unseen} />
    </Facts>
  );
}
