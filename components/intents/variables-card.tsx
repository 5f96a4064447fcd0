import type { ReactNode } from "react";
import { Code, CodeBlock, Disclosure } from "@/components/ui/code";
import { Card } from "@/components/ui/page";
import type { VariableView } from "@/lib/features/variables/read-variables";

const INLINE_CHARS = 160;

function Value({ name, value }: VariableView): ReactNode {
  const json = JSON.stringify(value);
  if (json.length <= INLINE_CHARS) return <Code>{json}</Code>;
  return (
    <Disclosure summary="Show the value">
      <CodeBlock label={name} text={JSON.stringify(value, null, 2)} />
    </Disclosure>
  );
}

export function VariablesCard({ variables }: { variables: VariableView[] }): ReactNode {
  if (variables.length === 0) return null;
  const aside = variables.some(({ redacted }) => redacted) && (
    <span className="text-muted text-xs">Secrets are redacted</span>
  );
  return (
    <Card title="Saved variables" aside={aside} flush>
      <dl className="divide-y text-sm">
        {variables.map((variable) => (
          <div key={variable.name} className="grid gap-x-4 px-4 py-2 sm:grid-cols-[12rem_minmax(0,1fr)]">
            <dt className="text-muted">
              <Code>{variable.name}</Code>
            </dt>
            <dd className="min-w-0">
              <Value {...variable} />
            </dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
