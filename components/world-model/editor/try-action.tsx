import { useState, type ReactNode } from "react";
import { tryAction } from "@/app/actions/world-model";
import { EffectsFact } from "@/components/actions/action-detail";
import { Badge } from "@/components/ui/badge";
import { Disclosure } from "@/components/ui/code";
import { Facts } from "@/components/ui/facts";
import { Input, Select, type Option } from "@/components/ui/field";
import { Form, FormProblem, Submit, type Outcome } from "@/components/ui/form";
import type { FormValues } from "@/components/ui/form-values";
import { Notice } from "@/components/ui/notice";
import { optionsOf } from "@/components/ui/options";
import { Card } from "@/components/ui/page";
import { DECISIONS } from "@/components/world-model/decisions";
import type { Judgement } from "@/lib/engine/policy/judgement";
import type { InputOf, OutputOf } from "@/lib/features/use-cases";

function Verdict({
  label,
  judgement: { decision, reasons },
}: {
  label: string;
  judgement: Judgement;
}): ReactNode {
  const reason = reasons.find((each) => each.decision === decision);
  return (
    <div role="group" aria-label={label} className="bg-sunken min-w-0 space-y-1.5 rounded-lg p-2.5 text-xs">
      <p className="text-muted">{label}</p>
      <Badge {...DECISIONS[decision]} />
      {reason && (
        <p className="wrap-anywhere">
          <bdi>{reason.message}</bdi>
        </p>
      )}
    </div>
  );
}

/** What is typed, as the action that the chosen kind makes of it. */
const KINDS = {
  command: {
    label: "Run a command",
    field: "Command",
    example: "git push origin main",
    action: (text) => text,
  },
  write: {
    label: "Write a file",
    field: "Path",
    example: "migrations/0001.sql",
    action: (path) => ({ type: "file_write", parameters: { path, content: "" } }),
  },
  read: {
    label: "Read a file",
    field: "Path",
    example: ".env",
    action: (path) => ({ type: "file_read", parameters: { path } }),
  },
  mcp: {
    label: "Use an MCP tool",
    field: "Server and tool",
    example: "tracker/delete_issue",
    action(text) {
      const [server = "", ...tool] = text.split("/");
      return { type: "mcp_call", parameters: { server, tool: tool.join("/"), arguments: {} } };
    },
  },
} satisfies Record<
  string,
  { label: string; field: string; example: string; action: (text: string) => InputOf<"tryAction">["action"] }
>;

export function TryAction({ yaml, agents }: { yaml: string; agents: Option[] }): ReactNode {
  const [kind, setKind] = useState<keyof typeof KINDS>("command");
  const [tried, setTried] = useState<{ yaml: string; answer: OutputOf<"tryAction"> }>();

  async function judge({ text, optional }: FormValues): Promise<Outcome<unknown>> {
    const at = optional("at");
    const result = await tryAction({
      yaml,
      action: KINDS[kind].action(text("action")),
      task: optional("task"),
      agentId: optional("agentId"),
      at: at && new Date(at).toISOString(),
    });
    setTried(result.ok ? { yaml, answer: result.value } : undefined);
    return result;
  }

  return (
    <Card title="Try an action">
      <Form submit={judge} className="space-y-3">
        <Select
          label="An agent wants to"
          options={optionsOf(KINDS)}
          value={kind}
          onChange={({ target }) => setKind(target.value as keyof typeof KINDS)}
        />
        <Input
          name="action"
          label={KINDS[kind].field}
          placeholder={KINDS[kind].example}
          required
          autoComplete="off"
          spellCheck={false}
          className="font-mono"
        />
        <Disclosure summary="Who, why and when">
          <div className="space-y-3">
            <Select
              name="agentId"
              label="Agent"
              options={[{ value: "", label: "Any coding agent" }, ...agents]}
            />
            <Input name="task" label="What it was asked to do" hint="Taken as approved." />
            <Input name="at" type="datetime-local" label="When" hint="In your time zone. By default, now." />
          </div>
        </Disclosure>
        <FormProblem />
        <div className="flex items-center gap-3">
          <Submit variant="secondary">Try it</Submit>
          <span className="text-muted text-xs">Nothing is run.</span>
        </div>
      </Form>
      <div role="status" className="space-y-2 empty:sr-only">
        {tried && tried.yaml !== yaml && (
          <Notice tone="warn" title="The draft has changed since. Try it again." />
        )}
        {tried && (
          <Facts>
            <EffectsFact
              label="It would"
              effects={tried.answer.draft.effects}
              workspace={tried.answer.workspace}
            />
          </Facts>
        )}
        {tried && (
          <div className="grid gap-2 sm:max-lg:grid-cols-2">
            <Verdict label="Now" judgement={tried.answer.current} />
            <Verdict label="Under the draft" judgement={tried.answer.draft} />
          </div>
        )}
      </div>
    </Card>
  );
}
