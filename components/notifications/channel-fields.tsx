"use client";

import { useState, type ReactNode } from "react";
import { Choice, ChoiceGroup, Input, Select, Textarea, type Option } from "@/components/ui/field";
import type { FormValues } from "@/components/ui/form-values";
import { optionsOf } from "@/components/ui/options";
import type { ChannelView } from "@/lib/features/notifications/channel-view";
import type { InputOf } from "@/lib/features/use-cases";
import { CHANNEL_KINDS } from "./channel-kinds";
import { NoMailServer } from "./no-mail-server";

type Kind = ChannelView["kind"];

export interface ChannelChoices {
  teams: Option[];
  hasMailServer: boolean;
}

const LEAST_RISKS = [
  { value: "low", label: "Any risk" },
  { value: "medium", label: "Medium and above" },
  { value: "high", label: "High and above" },
  { value: "critical", label: "Critical only" },
] as const;

const OCCASIONS = optionsOf({
  both: { label: "New approvals and escalations" },
  request: { label: "New approvals only" },
  escalation: { label: "Escalations only" },
});

const URL_HINTS = {
  slack: "An incoming webhook of Slack or Mattermost, or Discord's with /slack at its end.",
  webhook: "It gets JSON, signed as Standard Webhooks specifies.",
};

export function toKind(text: string): Kind {
  return text === "email" || text === "webhook" ? text : "slack";
}

export function channelSettings(kind: Kind, values: FormValues): Omit<InputOf<"createChannel">, "kind"> {
  const { text, optional } = values;
  const addresses = text("addresses").match(/[^\s,;]+/g) ?? [];
  return {
    name: text("name"),
    teamId: optional("teamId"),
    minRisk: LEAST_RISKS.find(({ value }) => value === text("minRisk"))?.value,
    onRequest: text("occasions") !== "escalation",
    onEscalation: text("occasions") !== "request",
    onRollback: optional("onRollback") !== undefined,
    onAnomaly: optional("onAnomaly") !== undefined,
    ...(kind === "email"
      ? { addresses, toDeciders: optional("toDeciders") !== undefined }
      : { url: optional("url") }),
  };
}

function Recipients({ channel }: { channel?: ChannelView }): ReactNode {
  return (
    <>
      <ChoiceGroup label="Recipients">
        <Choice
          name="toDeciders"
          label="Those who may decide the approval"
          hint="First those in the agent's team, and all of them once it escalates."
          defaultChecked={channel?.toDeciders ?? true}
        />
      </ChoiceGroup>
      <Textarea
        label="Fixed addresses"
        name="addresses"
        defaultValue={channel?.addresses?.join("\n")}
        hint="One a line."
      />
    </>
  );
}

export function ChannelFields({
  channel,
  teams,
  hasMailServer,
}: ChannelChoices & { channel?: ChannelView }): ReactNode {
  const [kind, setKind] = useState(channel?.kind ?? "slack");
  const { onRequest = true, onEscalation = true } = channel ?? {};
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <Input label="Name" name="name" required autoComplete="off" defaultValue={channel?.name} />
        <Select
          label="Kind"
          name="kind"
          options={optionsOf(CHANNEL_KINDS)}
          value={kind}
          disabled={channel !== undefined}
          onChange={(event) => setKind(toKind(event.currentTarget.value))}
        />
      </div>
      {kind === "email" && !hasMailServer && <NoMailServer />}
      {kind === "email" ? (
        <Recipients channel={channel} />
      ) : (
        <Input
          label="Webhook URL"
          name="url"
          required={!channel}
          autoComplete="off"
          spellCheck={false}
          className="font-mono"
          placeholder={channel ? "Unchanged" : "https://"}
          hint={`${URL_HINTS[kind]} It is kept encrypted, and never shown again.`}
        />
      )}
      <div className="grid gap-4 sm:grid-cols-2">
        <Select
          label="Team"
          name="teamId"
          options={[{ value: "", label: "All agents" }, ...teams]}
          defaultValue={channel?.teamId}
        />
        <Select label="Risk" name="minRisk" options={LEAST_RISKS} defaultValue={channel?.minRisk} />
      </div>
      <Select
        label="Tell it of"
        name="occasions"
        options={OCCASIONS}
        defaultValue={onRequest && onEscalation ? "both" : onRequest ? "request" : "escalation"}
      />
      <Choice
        name="onRollback"
        label="Also tell it of rollbacks"
        defaultChecked={channel?.onRollback ?? true}
      />
      <Choice
        name="onAnomaly"
        label="Also tell it of warnings about anomalies"
        defaultChecked={channel?.onAnomaly ?? false}
      />
    </>
  );
}
