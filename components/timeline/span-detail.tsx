import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { readApi } from "@/components/shell/read-api";
import { Code, CodeBlock, RawRecord } from "@/components/ui/code";
import { Annotated, Fact, Facts, ListFact } from "@/components/ui/facts";
import { Time } from "@/components/ui/time";
import { counted } from "@/components/ui/words";
import type { SpanStep } from "@/lib/features/replay/steps";
import type { OutputOf } from "@/lib/features/use-cases";
import type { TimelinePlace } from "./place";
import { describeSpend, ORPHANS, ROLES } from "./span-words";

/** A longer value gets a block of its own. */
const LINE_CHARS = 120;

const asText = (value: unknown, indent?: number): string =>
  typeof value === "string" ? value : JSON.stringify(value, null, indent);

function Attributes({ attributes = {} }: { attributes: Record<string, unknown> | undefined }): ReactNode {
  return Object.entries(attributes).map(([name, value]) =>
    asText(value).length > LINE_CHARS || asText(value).includes("\n") ? (
      <div key={name} className="my-1.5 wrap-anywhere">
        <CodeBlock label={name} text={asText(value, 2)} />
      </div>
    ) : (
      <span key={name} className="block">
        <span className="text-muted mr-1.5">
          <Code>{name}</Code>
        </span>{" "}
        <Code>{asText(value)}</Code>
      </span>
    ),
  );
}

/** A row has only a span's outline, so the rest is read when it is opened. */
export function SpanDetail({ step, place }: { step: SpanStep; place: TimelinePlace }): ReactNode {
  const path = `/runs/${place.runId}/steps/${step.key}`;
  const { data: span, error } = useQuery({
    queryKey: ["span", path],
    queryFn: ({ signal }) => readApi<OutputOf<"getSpan">>(`${path}/span`, signal),
  });
  if (!span)
    return (
      <p className="text-muted text-sm">
        {error ? `The span could not be read. ${error.message}` : "Reading the span…"}
      </p>
    );
  const { preview, ...record } = span;
  const { name, start, statusMessage, attributes, events = [], artifact } = record;
  const source = place.origin === "imported" ? "An imported file says so." : "The agent reported this.";
  return (
    <>
      <Facts>
        <Fact label={ROLES[step.role].label}>
          <Annotated note={`${source} Remit has not judged or seen it.`}>
            <Code>{name}</Code>
          </Annotated>
        </Fact>
        <Fact label="Began">
          <Time iso={start} />
        </Fact>
        <Fact label="Within">
          {step.orphan ? ORPHANS[step.orphan] : step.parent && <Code>{step.parent.name}</Code>}
        </Fact>
        <Fact label="Usage">{describeSpend(step)}</Fact>
        <Fact label="Error">{statusMessage && <Code>{statusMessage}</Code>}</Fact>
        <Fact label="File">
          {artifact && (
            <Annotated note={`${artifact.mediaType}, ${counted(artifact.bytes, "byte")}`}>
              <a href={`/api/v1${path}/artifact`} download className="link">
                Download
              </a>
            </Annotated>
          )}
        </Fact>
        <Fact label="Attributes">
          {Object.keys(attributes ?? {}).length > 0 && <Attributes attributes={attributes} />}
        </Fact>
        <ListFact
          label="Events"
          items={events.map((event, index) => (
            <div key={index}>
              <Time iso={event.time} format="clock" /> <Code>{event.name}</Code>
              <Attributes attributes={event.attributes} />
            </div>
          ))}
        />
      </Facts>
      {preview && (
        <CodeBlock
          label={new Blob([preview]).size < (artifact?.bytes ?? 0) ? "Its start" : "Content"}
          text={preview}
        />
      )}
      <RawRecord record={record} />
    </>
  );
}
