import { Ban, Check, CircleAlert, Flag, Play, Scissors } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type BadgeLook } from "@/components/ui/badge";
import { Code, Exact } from "@/components/ui/code";
import { Time } from "@/components/ui/time";
import { formatCount, formatDuration } from "@/components/ui/words";
import { formatUsd } from "@/lib/engine/gateway/money";
import type { RequestView } from "@/lib/features/gateway/read-requests";
import { ReadContent } from "./session-controls";

const LOOKS: Record<RequestView["state"] | "flagged", BadgeLook> = {
  running: { label: "Running", tone: "accent", icon: Play },
  answered: { label: "Answered", tone: "good", icon: Check },
  flagged: { label: "Flagged", tone: "warn", icon: Flag },
  failed: { label: "Failed", tone: "bad", icon: CircleAlert },
  interrupted: { label: "Cut off", tone: "warn", icon: Scissors },
  blocked: { label: "Blocked", tone: "bad", icon: Ban },
};

function describeUsage({ usage }: RequestView): string {
  if (!usage) return "Usage unknown";
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = usage;
  const cache = [
    cacheReadTokens > 0 && `${formatCount(cacheReadTokens)} from cache`,
    cacheWriteTokens > 0 && `${formatCount(cacheWriteTokens)} to cache`,
  ].filter(Boolean);
  return `${formatCount(inputTokens)} in${cache.length > 0 ? ` (${cache.join(", ")})` : ""}, ${formatCount(outputTokens)} out`;
}

function Row({ request, mayReadContent }: { request: RequestView; mayReadContent: boolean }): ReactNode {
  const { id, state, model, subagent, message, startedAt, durationMs, status = 0, usd, hasContent } = request;
  const isBilled = state !== "running" && state !== "blocked";
  const notes = [
    durationMs !== undefined && formatDuration(durationMs),
    status >= 300 ? `The provider answered ${status}` : isBilled && describeUsage(request),
  ].filter(Boolean);
  return (
    <li className="flex flex-wrap items-start gap-x-3 gap-y-1.5 px-4 py-2.5 text-sm">
      <span className="flex w-22 shrink-0 max-sm:grow">
        <Badge {...LOOKS[state === "answered" && message ? "flagged" : state]} />
      </span>
      <div className="min-w-0 grow basis-full max-sm:order-1 sm:basis-0">
        <p>
          <Code>{model}</Code>
          {subagent && (
            <span className="text-muted">
              {" "}
              · subagent <Code>{subagent}</Code>
            </span>
          )}
        </p>
        <p className="text-muted text-xs">
          <Time iso={startedAt} />
          {notes.map((note) => ` · ${note}`)}
        </p>
        {message && (
          <p className="mt-0.5 text-xs wrap-anywhere">
            <Exact text={message} />
          </p>
        )}
      </div>
      {hasContent && mayReadContent && <ReadContent id={id} />}
      {isBilled && (
        <span className="min-w-20 shrink-0 text-right tabular-nums">
          {usd === null ? "Cost unknown" : formatUsd(usd)}
        </span>
      )}
    </li>
  );
}

export function RequestList(props: { requests: RequestView[]; mayReadContent: boolean }): ReactNode {
  return (
    <ul className="divide-y">
      {props.requests.map((request) => (
        <Row key={request.id} request={request} mayReadContent={props.mayReadContent} />
      ))}
    </ul>
  );
}
