import type { ReactNode } from "react";
import { CheckText } from "@/components/checks/check-text";
import { Code } from "@/components/ui/code";
import { Annotated, Fact, Facts, ListFact } from "@/components/ui/facts";
import { Card } from "@/components/ui/page";
import type { WorkspaceView } from "@/lib/features/workspaces/workspaces";
import { RemoveDatabase, WorkspaceControls } from "./workspace-dialogs";

const NONE = [
  <span key="none" className="text-muted">
    None of its own
  </span>,
];

export function WorkspaceCard({
  workspace,
  manages,
}: {
  workspace: WorkspaceView;
  manages: boolean;
}): ReactNode {
  const { id, path } = workspace;
  const checks = workspace.checks.map((check, index) => (
    <CheckText key={index} check={check} showOrigin={false} />
  ));
  const databases = workspace.databases.map((database) => (
    <div key={database.id} className="flex items-start justify-between gap-2">
      <div className="min-w-0">
        <Annotated note={<Code>{database.address}</Code>}>{database.name}</Annotated>
      </div>
      {manages && <RemoveDatabase id={id} database={database} />}
    </div>
  ));
  return (
    <Card
      title={path.split("/").at(-1) || path}
      aside={manages && <WorkspaceControls workspace={workspace} />}
    >
      <Facts>
        <Fact label="Folder">
          <Code>{path}</Code>
        </Fact>
        <ListFact label="Default checks" items={checks.length > 0 ? checks : NONE} />
        <ListFact label="Databases" items={databases.length > 0 ? databases : NONE} />
      </Facts>
    </Card>
  );
}
