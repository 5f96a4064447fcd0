import Link from "next/link";
import type { ReactNode } from "react";
import { Annotated, Fact, Facts } from "@/components/ui/facts";
import { Card } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { counted, formatCount } from "@/components/ui/words";
import { capitalise } from "@/lib/engine/capture/prose";
import type { MemoryHealth } from "@/lib/features/world-model/health/health-report";

const PERCENT = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });
const NAMED = 12;

function listed(names: string[]): string {
  const more = names.length > NAMED ? ` and ${formatCount(names.length - NAMED)} more` : "";
  return names.slice(0, NAMED).join(", ") + more || "None";
}

const inWords = (code: string): string => code.replaceAll("_", " ");

function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Card title={title}>
      <Facts>{children}</Facts>
    </Card>
  );
}

export function HealthSections({ health }: { health: MemoryHealth }): ReactNode {
  const {
    statistics,
    writeActivity: writes,
    snapshots,
    hiddenState,
    evidenceQuality: evidence,
    governance,
    days,
  } = health;
  const { lastAudit } = hiddenState;
  const { lastChange } = statistics;
  const { valid, warnings, firstError } = governance.schemaValidation;
  return (
    <div className="grid grid-cols-1 gap-5 lg:grid-cols-2">
      <Section title="The model">
        <Fact label="Version">
          {health.version}, since <Time iso={health.lastUpdated} />
        </Fact>
        <Fact label="Rules">
          {formatCount(statistics.invariants)}, of which {formatCount(statistics.attested)} in prose with a
          current attestation
        </Fact>
        <Fact label="Domains">{listed(statistics.domains)}</Fact>
        <Fact label="Exceptions">
          {formatCount(statistics.exceptions)}, of which {formatCount(statistics.expiredExceptions)} expired
        </Fact>
        <Fact label="Standing grants">{formatCount(statistics.standingGrants)}</Fact>
        <Fact label="Last change">
          {lastChange ? (
            <Link href={`/world-model/changes/${lastChange.id}`} prefetch={false} className="link">
              {lastChange.ref} {lastChange.summary}
            </Link>
          ) : (
            "None"
          )}
        </Fact>
      </Section>
      <Section title={`Changes in the last ${days} days`}>
        <Fact label="Requests">
          {formatCount(writes.requests)}: {writes.approved} approved, {writes.rejected} refused by a person,{" "}
          {writes.pending} waiting, {writes.lapsed} lapsed
        </Fact>
        <Fact label="Without approval">
          {writes.unapproved > 0 && `${writes.unapproved}, from the watched file`}
        </Fact>
        <Fact label="Refused by Remit">
          {listed(writes.refused.map(({ code, count }) => `${count} ${inWords(code)}`))}
        </Fact>
        <Fact label="Added">{listed(writes.added)}</Fact>
        <Fact label="Changed">{listed(writes.modified)}</Fact>
        <Fact label="Deprecated">{listed(writes.deprecated)}</Fact>
        <Fact label="Removed">{listed(writes.removed)}</Fact>
      </Section>
      <Section title="Hidden state">
        <Fact label="Last scan">
          {lastAudit ? (
            <>
              <Time iso={lastAudit.at} />: {counted(lastAudit.violations, "finding")}, over{" "}
              {counted(lastAudit.agents, "agent")}
            </>
          ) : (
            "None has finished"
          )}
        </Fact>
        <Fact label="Compliance">
          {lastAudit?.compliance !== undefined &&
            `${PERCENT.format(lastAudit.compliance)} of the agents that acted had no finding`}
        </Fact>
        <Fact label="Next scan">
          <Time iso={hiddenState.nextAudit} />
        </Fact>
        <Fact label="Access log">
          {formatCount(hiddenState.accessLogEntries)} reads and writes in {days} days
        </Fact>
      </Section>
      <Section title="Snapshots">
        <Fact label="Kept">
          {formatCount(snapshots.total)} of at most {formatCount(snapshots.maxSnapshots)}, for{" "}
          {counted(snapshots.retentionDays, "day")}
        </Fact>
        <Fact label="Oldest">
          {snapshots.oldest && `${snapshots.oldest.id}, of version ${snapshots.oldest.version}`}
        </Fact>
        <Fact label="Latest">
          {snapshots.latest && `${snapshots.latest.id}, of version ${snapshots.latest.version}`}
        </Fact>
        <Fact label="Test restores">
          {snapshots.rollbackTests > 0
            ? `${snapshots.rollbackTestsPassed} of ${snapshots.rollbackTests} passed`
            : "None"}
        </Fact>
      </Section>
      <Section title="Evidence">
        <Fact label="With evidence">
          {formatCount(evidence.withEvidence)} of {counted(evidence.requests, "request")}
        </Fact>
        <Fact label="Kinds accepted">{listed(evidence.types.map(inWords))}</Fact>
        <Fact label="Rejected">{formatCount(evidence.rejected)}</Fact>
      </Section>
      <Section title="Governance">
        <Fact label="Approvers">
          <Annotated note={`A change takes ${counted(governance.quorum, "approval")}.`}>
            {listed(governance.approvers)}
          </Annotated>
        </Fact>
        <Fact label="Scans">{capitalise(governance.reviewFrequency)}</Fact>
        <Fact label="Escalation">
          {capitalise(inWords(governance.escalation))}. It would reach{" "}
          {counted(governance.escalationChannels, "channel")}.
        </Fact>
        <Fact label="Validation">
          {valid ? (
            `Valid, with ${counted(warnings, "warning")}`
          ) : (
            <strong className="text-bad font-medium">Not valid. {firstError}</strong>
          )}
        </Fact>
      </Section>
    </div>
  );
}
