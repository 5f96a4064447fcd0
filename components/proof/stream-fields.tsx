"use client";

import { useState, type ReactNode } from "react";
import { NoMailServer } from "@/components/notifications/no-mail-server";
import { Choice, Input, Select } from "@/components/ui/field";
import type { FormValues } from "@/components/ui/form-values";
import { optionsOf } from "@/components/ui/options";
import type { StreamView } from "@/lib/features/streams/stream-view";
import type { InputOf } from "@/lib/features/use-cases";
import { describeInterval, STREAM_FORMATS, STREAM_KINDS } from "./looks";

type Kind = StreamView["kind"];
type Settings = Omit<InputOf<"createStream">, "carries" | "kind">;

const INTERVALS = [5, 15, 60, 360, 1440, 10_080];
const VERBATIM = { autoComplete: "off", spellCheck: false, className: "font-mono" } as const;

export const toKind = (text: string): Kind => (text === "email" || text === "folder" ? text : "webhook");

function eventSettings({ text, optional }: FormValues): Partial<Settings> {
  const fromSeq = text("start") === "first" ? "1" : optional("fromSeq");
  return {
    format: text("format") === "jsonl" ? "jsonl" : "json",
    withContent: optional("withContent") !== undefined,
    fromSeq: fromSeq === undefined ? undefined : Number(fromSeq),
    from: optional("from"),
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  };
}

/** A field that is not shown, or is left empty, changes nothing. */
export function streamSettings(carries: StreamView["carries"], values: FormValues): Settings {
  const { text, optional } = values;
  return {
    name: text("name"),
    url: optional("url"),
    ...(optional("withoutAuthorization")
      ? { authorization: null }
      : { authorization: optional("authorization"), authorizationHeader: optional("authorizationHeader") }),
    address: optional("address"),
    folder: optional("folder"),
    ...(carries === "events" ? eventSettings(values) : { everyMinutes: Number(text("everyMinutes")) }),
  };
}

function WebhookFields({ stream }: { stream?: StreamView }): ReactNode {
  const header = stream?.authorizationHeader;
  return (
    <>
      <Input
        label="Webhook URL"
        name="url"
        required={!stream}
        placeholder={stream ? "Unchanged" : "https://"}
        hint="It is kept encrypted, and never shown again. So is a credential."
        {...VERBATIM}
      />
      <div className="grid gap-4 sm:grid-cols-2">
        <Input
          label="Credential"
          name="authorization"
          placeholder={header ? "Unchanged" : "Bearer …"}
          hint="If the receiver needs one."
          {...VERBATIM}
        />
        <Input
          label="In the header"
          name="authorizationHeader"
          placeholder={header ?? "Authorization"}
          {...VERBATIM}
        />
      </div>
      {header && <Choice name="withoutAuthorization" label="Stop sending the credential" />}
    </>
  );
}

export function HeadFields({
  stream,
  hasMailServer,
}: {
  stream?: StreamView;
  hasMailServer?: boolean;
}): ReactNode {
  const [kind, setKind] = useState(stream?.kind ?? "webhook");
  const everyMinutes = stream?.everyMinutes ?? 60;
  const intervals = [...new Set([...INTERVALS, everyMinutes])].sort((one, other) => one - other);
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <Input label="Name" name="name" required autoComplete="off" defaultValue={stream?.name} />
        <Select
          label="Kind"
          name="kind"
          options={optionsOf(STREAM_KINDS)}
          value={kind}
          disabled={stream !== undefined}
          onChange={(event) => setKind(toKind(event.currentTarget.value))}
        />
      </div>
      {kind === "webhook" && <WebhookFields stream={stream} />}
      {kind === "email" && hasMailServer === false && <NoMailServer />}
      {kind === "email" && (
        <Input label="Email address" name="address" required defaultValue={stream?.address} {...VERBATIM} />
      )}
      {kind === "folder" && (
        <Input
          label="Folder"
          name="folder"
          required
          defaultValue={stream?.folder}
          hint="A path on the server, such as a write-once mount. It must exist, outside Remit's data folder."
          {...VERBATIM}
        />
      )}
      <Select
        label="How often"
        name="everyMinutes"
        options={intervals.map((minutes) => ({ value: String(minutes), label: describeInterval(minutes) }))}
        defaultValue={everyMinutes}
        hint="What happened since the last head is not yet protected."
      />
    </>
  );
}

export function EventFields({ stream }: { stream?: StreamView }): ReactNode {
  const [start, setStart] = useState("");
  const starts = [
    { value: "", label: stream ? "Where it is" : "Now" },
    { value: "first", label: "The first event" },
    { value: "day", label: "A day" },
    { value: "event", label: "An event" },
  ];
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <Input label="Name" name="name" required autoComplete="off" defaultValue={stream?.name} />
        <Select
          label="A batch is"
          name="format"
          options={optionsOf(STREAM_FORMATS)}
          defaultValue={stream?.format}
        />
      </div>
      <WebhookFields stream={stream} />
      <div className="grid gap-4 sm:grid-cols-2">
        <Select
          label={stream ? "Go on from" : "Start from"}
          name="start"
          options={starts}
          value={start}
          onChange={(event) => setStart(event.currentTarget.value)}
          hint={
            stream && start !== "" && `Event #${stream.sentSeq + 1} is next. A later start leaves events out.`
          }
        />
        {start === "day" && <Input label="Day" name="from" type="date" required />}
        {start === "event" && <Input label="Event number" name="fromSeq" type="number" min={1} required />}
      </div>
      <Choice
        name="withContent"
        label="Include content"
        hint="Requests, commands, names and reasons, with secrets redacted. Erasure cannot reach a copy in a SIEM."
        defaultChecked={stream?.withContent}
      />
    </>
  );
}
