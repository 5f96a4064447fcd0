import type { ReactNode } from "react";
import { Code, CodeBlock, Disclosure } from "@/components/ui/code";
import { Annotated, Fact, Facts, ListFact } from "@/components/ui/facts";
import { Card } from "@/components/ui/page";
import { describeCondition } from "@/lib/engine/runbooks/values";
import type { RunbookView } from "@/lib/features/runbooks/read-runbooks";

function describeTools(tools: RunbookView["tools"]): string[] {
  const conditions = [...new Set(tools.map(({ when }) => describeCondition(when)))];
  return conditions.map((condition) => {
    const names = tools
      .filter(({ when }) => describeCondition(when) === condition)
      .map(({ name, version }) => (version ? `${name} ${version}+` : name));
    return `${names.join(", ")}${condition && `, when ${condition}`}`;
  });
}

export function RunbookFacts({
  runbook,
  withParameters,
}: {
  runbook: RunbookView;
  withParameters: boolean;
}): ReactNode {
  const { shipped, authorName, parameters, tools, fixes, hash, yaml } = runbook;
  const annotate = ({ name, description }: { name: string; description?: string }): ReactNode => (
    <Annotated note={description}>{name}</Annotated>
  );
  return (
    <Card title="About">
      <Facts>
        <Fact label="From">{shipped ? "Remit" : authorName}</Fact>
        <ListFact label="Parameters" items={withParameters ? parameters.map(annotate) : []} />
        <ListFact label="Needs" items={describeTools(tools)} />
        <ListFact label="May propose" items={fixes.map(annotate)} />
        <Fact label="Hash">{hash && <Code>{hash}</Code>}</Fact>
      </Facts>
      <Disclosure summary="Its text">
        <CodeBlock label="YAML" text={yaml} tall />
      </Disclosure>
    </Card>
  );
}
