import Link from "next/link";
import type { ReactNode } from "react";
import { Code } from "@/components/ui/code";
import { Annotated, Fact, Facts } from "@/components/ui/facts";
import { Time } from "@/components/ui/time";
import { capitalise } from "@/lib/engine/capture/prose";
import { describeDifference } from "@/lib/engine/world-model/describe-difference";
import type { SnapshotView } from "@/lib/features/world-model/snapshots/snapshots";

export function SnapshotFacts({ snapshot }: { snapshot: SnapshotView }): ReactNode {
  const { validation, changesSinceLast } = snapshot;
  const checks = [
    validation.schemaValid ? "The schema is valid." : "The schema is not valid.",
    validation.noConflicts ? "No rules conflict." : "Some rules conflict.",
    validation.allReferencesValid ? "Every reference holds." : "Some references are broken.",
  ];
  return (
    <Facts>
      <Fact label="Taken">
        <Time iso={snapshot.createdAt} />, for a change by <bdi>{snapshot.requesterName}</bdi>
      </Fact>
      <Fact label="Why">
        <Link href={`/world-model/changes/${snapshot.changeId}`} prefetch={false} className="link">
          {snapshot.reason}
        </Link>
      </Fact>
      <Fact label="Since the last">
        {changesSinceLast && capitalise(describeDifference(changesSinceLast))}
      </Fact>
      <Fact label="Affected agents">
        {snapshot.affectedAgents.map(({ name }) => name).join(", ") || "None"}
      </Fact>
      <Fact label="Validation">{checks.join(" ")}</Fact>
      <Fact label="Test restore">
        <Annotated note={snapshot.testFault}>
          {snapshot.rollbackTested ? "Passed" : "Failed"}, <Time iso={snapshot.testedAt} />
        </Annotated>
      </Fact>
      <Fact label="Location">
        <Code>{snapshot.location}</Code>
      </Fact>
      <Fact label="SHA-256">
        <Code>{snapshot.yamlHash}</Code>
      </Fact>
    </Facts>
  );
}
