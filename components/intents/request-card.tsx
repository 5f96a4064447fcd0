import Link from "next/link";
import type { ReactNode } from "react";
import { withQuery } from "@/components/ui/address";
import { Code, Disclosure } from "@/components/ui/code";
import { Fact, Facts, ListFact } from "@/components/ui/facts";
import { Card } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/time";
import type { IntentView } from "@/lib/features/intents/intent-view";
import type { OutputOf } from "@/lib/features/use-cases";
import { RawRequest } from "./raw-request";

type Revision = OutputOf<"listRevisions">["items"][number];

const SOURCES = { text: "Text", voice: "Voice transcript", command: "Command" } as const;
const KINDS = {
  request: "made the request",
  edit: "edited the draft",
  follow_up: "followed up",
  narrowing: "narrowed the request",
} as const;

function Revisions({ revisions }: { revisions: Revision[] }): ReactNode {
  return (
    <ol className="space-y-3 text-sm">
      {revisions.map(({ number, kind, authorName, createdAt, rawInput }) => (
        <li key={number} className="space-y-1">
          <p className="text-muted text-xs">
            Revision {number} · {authorName} {KINDS[kind]} <RelativeTime iso={createdAt} />
          </p>
          {kind !== "narrowing" && <RawRequest text={rawInput} label={`Revision ${number}`} />}
        </li>
      ))}
    </ol>
  );
}

const OPEN_REVISIONS = 3;

export function RequestCard({ intent, revisions }: { intent: IntentView; revisions: Revision[] }): ReactNode {
  const {
    rawInput,
    source,
    workspace,
    sessionId,
    channelId,
    approvedAt,
    approvedBy,
    approvedByName,
    requesterName,
  } = intent;
  const latest = revisions
    .filter(({ kind }) => kind === "follow_up" || kind === "narrowing")
    .slice(-OPEN_REVISIONS);
  return (
    <Card title="Request" aside={<span className="text-muted text-xs">{SOURCES[source]}</span>}>
      <RawRequest text={rawInput} />
      {latest.length > 0 && <Revisions revisions={latest} />}
      {revisions.length > latest.length + 1 && (
        <Disclosure
          summary={
            revisions.length < intent.revision ? `The latest ${revisions.length} revisions` : "All revisions"
          }
        >
          <Revisions revisions={revisions} />
        </Disclosure>
      )}
      <Facts>
        <ListFact label="Why this risk" items={intent.structured.riskReasons} />
        <Fact label="Workspace">
          <Code>{workspace}</Code>
        </Fact>
        <Fact label="Requester">{requesterName}</Fact>
        <Fact label="Approved">
          {approvedAt && (
            <>
              {approvedBy === "system" ? "Automatically" : `By ${approvedByName}`},{" "}
              <RelativeTime iso={approvedAt} />
            </>
          )}
        </Fact>
        <Fact label="Session">
          {sessionId && (
            <Link href={withQuery("/intents", { sessionId })} className="link">
              <Code>{sessionId}</Code>
            </Link>
          )}
        </Fact>
        <Fact label="Channel">{channelId && <Code>{channelId}</Code>}</Fact>
      </Facts>
    </Card>
  );
}
