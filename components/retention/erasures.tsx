import { Eraser } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type BadgeLook } from "@/components/ui/badge";
import { Fact, Facts } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import { EmptyState } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { counted, formatCount } from "@/components/ui/words";
import type { ErasurePreview, ErasureView } from "@/lib/features/retention/erasures";
import { ErasePerson } from "./erasure-controls";
import { FollowErasure } from "./follow-erasure";

const STATES: Record<ErasureView["state"], BadgeLook> = {
  running: { label: "Erasing", tone: "accent" },
  waiting: { label: "Waiting", tone: "warn" },
  done: { label: "Done", tone: "good" },
};

export function ErasurePreviewPanel({ preview }: { preview: ErasurePreview }): ReactNode {
  const { userId, name, email, agents, intents, intentsOfOthers, reasons, exports, obstacles } = preview;
  return (
    <section aria-label="What would be erased" className="space-y-4">
      <Facts>
        <Fact label="Account">
          {name} ({email}): the name, the email address and the addresses of sign-ins
        </Fact>
        <Fact label="Agents">{agents.map((agent) => agent.name).join(", ") || "None"}</Fact>
        <Fact label="Intents">
          {counted(intents, "intent")}, with their requests, actions, outputs and checkpoints
          {intentsOfOthers > 0 && `; other people's agents worked on ${formatCount(intentsOfOthers)} of them`}
        </Fact>
        <Fact label="Reasons">Every one that they gave, {formatCount(reasons)} of them with votes</Fact>
        <Fact label="Exports">
          {exports === 0 ? "None is stored" : `${counted(exports, "stored export")}, whoever made them`}
        </Fact>
        <Fact label="What stays">
          Who decided what, when and by which rule, and the configuration that they wrote
        </Fact>
      </Facts>
      {obstacles.map((obstacle) => (
        <Notice key={obstacle} tone="warn">
          {obstacle}
        </Notice>
      ))}
      {obstacles.length === 0 && <ErasePerson userId={userId} name={name} email={email} />}
    </section>
  );
}

export function ErasureList({ erasures }: { erasures: ErasureView[] }): ReactNode {
  if (erasures.length === 0) {
    return (
      <EmptyState icon={Eraser} title="Nobody's content has been erased">
        An admin can erase one person&apos;s content. The log still verifies afterwards.
      </EmptyState>
    );
  }
  return (
    <ul className="divide-y">
      {erasures.map(({ id, ref, userName, requesterName, state, cause, intents, events, createdAt }) => (
        <li key={id} className="flex items-center gap-3 px-4 py-2.5 text-sm">
          <div className="min-w-0 grow wrap-anywhere">
            <p>
              <span className="font-medium">{userName}</span>: {counted(intents, "intent")} and{" "}
              {counted(events, "event")}
              {state !== "done" && " so far"}
            </p>
            {cause && <p>{cause}</p>}
            <p className="text-muted text-xs">
              {ref}, begun by {requesterName}, <Time iso={createdAt} />
            </p>
          </div>
          <Badge {...STATES[state]} />
          {state === "running" && <FollowErasure />}
        </li>
      ))}
    </ul>
  );
}
