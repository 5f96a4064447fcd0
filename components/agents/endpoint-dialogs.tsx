"use client";

import type { ReactNode } from "react";
import { removeEndpoint, setEndpoint } from "@/app/actions/endpoints";
import { Button } from "@/components/ui/button";
import { ChoiceGroup, Input, Select } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { AgentView } from "@/lib/features/agents/agents";

type Props = { agent: Pick<AgentView, "id" | "name"> };

const PROVIDERS = [
  { value: "openai", label: "OpenAI, or one that is compatible" },
  { value: "anthropic", label: "Anthropic" },
];

const ADDRESS = { autoComplete: "off", className: "font-mono" } as const;

export function UseA2aAgent({ agent: { id, name } }: Props): ReactNode {
  return (
    <FormDialog
      trigger={<Button size="small">Use an A2A agent</Button>}
      title={`An A2A agent for ${name}`}
      description="Remit checks its card now, and sends it each handoff as a task, with the request, the plan and the diffs."
      confirm="Send handoffs there"
      submit={({ text, optional }) =>
        setEndpoint({ id, kind: "a2a", url: text("url"), token: optional("token") })
      }
    >
      <Input
        label="URL"
        name="url"
        required
        placeholder="https://agent.example.com"
        hint="Its own, or that of its card."
        {...ADDRESS}
      />
      <Input
        label="Bearer token"
        name="token"
        type="password"
        autoComplete="off"
        hint="If it needs one. It is kept encrypted, and sent only to that origin."
      />
    </FormDialog>
  );
}

export function UseModel({ agent: { id, name } }: Props): ReactNode {
  return (
    <FormDialog
      trigger={<Button size="small">Use a model</Button>}
      title={`A model for ${name}`}
      description="It answers this agent's handoffs through the gateway, within this agent's budget and role."
      confirm="Send handoffs to it"
      submit={({ text, optional }) =>
        setEndpoint({
          id,
          kind: "model",
          provider: text("provider") === "anthropic" ? "anthropic" : "openai",
          model: text("model"),
          url: optional("url"),
          fallback:
            (optional("fallback.model") ?? optional("fallback.url"))
              ? { model: text("fallback.model"), url: text("fallback.url") }
              : undefined,
        })
      }
    >
      <Select label="Provider" name="provider" options={PROVIDERS} />
      <Input label="Model" name="model" required autoComplete="off" />
      <Input
        label="URL"
        name="url"
        hint="Leave it empty to use the gateway's provider and key. A URL given here is sent no key."
        {...ADDRESS}
      />
      <ChoiceGroup label="If it fails, fall back to a local OpenAI-compatible model">
        <div className="grid gap-3 sm:grid-cols-2">
          <Input label="Local model" name="fallback.model" autoComplete="off" placeholder="qwen3" />
          <Input label="Local URL" name="fallback.url" placeholder="http://127.0.0.1:11434" {...ADDRESS} />
        </div>
      </ChoiceGroup>
    </FormDialog>
  );
}

export function RemoveEndpoint({ agent: { id, name } }: Props): ReactNode {
  return (
    <FormDialog
      trigger={
        <Button variant="quiet" size="small">
          Remove
        </Button>
      }
      title={`Remove the endpoint of ${name}`}
      description="What is under way there is cancelled. Its handoffs stay open, for it to fetch with a key."
      confirm="Remove endpoint"
      danger
      submit={() => removeEndpoint({ id })}
    />
  );
}
