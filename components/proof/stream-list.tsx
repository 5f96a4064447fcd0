import { CircleAlert, Clock, Pause } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { RelativeTime } from "@/components/ui/time";
import { counted } from "@/components/ui/words";
import type { StreamView } from "@/lib/features/streams/stream-view";
import { describeInterval, STREAM_FORMATS, STREAM_KINDS } from "./looks";
import { StreamControls } from "./stream-dialogs";

function describeSettings(stream: StreamView): string {
  const { kind, address, folder, everyMinutes, format, withContent, authorizationHeader } = stream;
  return [
    address ?? folder ?? STREAM_KINDS[kind].label,
    everyMinutes && describeInterval(everyMinutes),
    format && STREAM_FORMATS[format].label,
    format && (withContent ? "With content" : "Without content"),
    authorizationHeader && `Sends ${authorizationHeader}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function HeadProgress({ sentAt, sentSeq, dueAt, overdue, state }: StreamView): ReactNode {
  return (
    <>
      {sentAt ? (
        <>
          The head at event #{sentSeq} was sent <RelativeTime iso={sentAt} />.
        </>
      ) : (
        "No head has been sent yet."
      )}{" "}
      {dueAt && (overdue || (sentAt && state === "sending")) && (
        <>
          {overdue ? "One was due" : "The next is due"} <RelativeTime iso={dueAt} />.
        </>
      )}
    </>
  );
}

function EventProgress({ sentAt, sentSeq, lag, dueAt }: StreamView): ReactNode {
  if (lag === 0 && sentAt) {
    return (
      <>
        Up to date at event #{sentSeq}. Last sent <RelativeTime iso={sentAt} />.
      </>
    );
  }
  return (
    <>
      {counted(lag, "event")} behind. Event #{sentSeq + 1} is next
      {dueAt && (
        <>
          , and was written <RelativeTime iso={dueAt} />
        </>
      )}
      .
    </>
  );
}

function LastFailure({ lastFailure, failures, nextAttemptAt }: StreamView): ReactNode {
  if (!lastFailure) return null;
  return (
    <p className={`text-xs wrap-anywhere ${failures > 0 ? "text-bad" : "text-muted"}`}>
      {failures > 1 ? `Failed ${failures} times in a row, last` : "Last failed"}{" "}
      <RelativeTime iso={lastFailure.at} />: {lastFailure.cause}
      {nextAttemptAt && (
        <>
          {" "}
          Next attempt <RelativeTime iso={nextAttemptAt} />.
        </>
      )}
    </p>
  );
}

export function StreamList({ streams, mayManage }: { streams: StreamView[]; mayManage: boolean }): ReactNode {
  return (
    <ul className="divide-y">
      {streams.map((stream) => {
        const { id, name, kind, carries, state, overdue } = stream;
        const Icon = STREAM_KINDS[kind].icon;
        return (
          <li key={id} className="flex flex-wrap items-center gap-x-3 gap-y-1.5 px-4 py-2.5 text-sm">
            <div className="flex min-w-0 grow basis-72 items-start gap-3">
              <span className="text-muted mt-0.5 grid size-7 shrink-0 place-items-center rounded-md border">
                <Icon className="size-4" aria-hidden />
              </span>
              <div className="min-w-0 space-y-0.5">
                <p className="flex items-center gap-2">
                  <bdi className="truncate font-medium">{name}</bdi>
                  {state === "paused" && <Badge label="Paused" icon={Pause} />}
                  {state === "failing" && <Badge label="Failing" tone="bad" icon={CircleAlert} />}
                  {overdue && <Badge label="Overdue" tone="warn" icon={Clock} />}
                </p>
                <p className="text-muted text-xs wrap-anywhere">{describeSettings(stream)}</p>
                <p className="text-xs">
                  {carries === "heads" ? <HeadProgress {...stream} /> : <EventProgress {...stream} />}
                </p>
                <LastFailure {...stream} />
              </div>
            </div>
            {mayManage && (
              <div className="ml-8 flex flex-wrap items-center gap-0.5">
                <StreamControls stream={stream} />
              </div>
            )}
          </li>
        );
      })}
    </ul>
  );
}
