import Link from "next/link";
import type { ReactNode } from "react";
import { Badge, type BadgeLook } from "@/components/ui/badge";
import { Code } from "@/components/ui/code";
import { Facts, ListFact } from "@/components/ui/facts";
import { Card } from "@/components/ui/page";
import type { RollbackView } from "@/lib/features/rollback/rollback-view";

const STATUSES: Partial<Record<string, BadgeLook>> = {
  done: { label: "Done", tone: "good" },
  ended: { label: "Ended", tone: "good" },
  held: { label: "Waits for approval", tone: "warn" },
  failed: { label: "Failed", tone: "bad" },
};

function Status({ status }: { status: string }): ReactNode {
  const look = STATUSES[status];
  return look && <Badge {...look} />;
}

interface Props {
  rollback: RollbackView;
  /** In a preview: the control by which a process is left running. */
  choiceFor?: (key: string, label: string) => ReactNode;
}

export function BeyondFiles({
  rollback: { compensations, processes, variables },
  choiceFor,
}: Props): ReactNode {
  if (compensations.length + processes.length + variables.length === 0) return null;
  return (
    <Card title="Beyond files">
      <Facts>
        <ListFact
          label="Calls to undo"
          items={compensations.map(({ description, status }) => (
            <>
              <bdi className="inline-block wrap-anywhere first-letter:uppercase">{description}</bdi>{" "}
              <Status status={status} />{" "}
              {status === "held" && (
                <Link href="/approvals" className="link">
                  Review it
                </Link>
              )}
            </>
          ))}
        />
        <ListFact
          label="Processes to end"
          items={processes.map(
            ({ name, pid, status }) =>
              choiceFor?.(`process:${pid}`, `${name} (${pid})`) ?? (
                <>
                  <Code>{name}</Code> ({pid}) <Status status={status} />
                </>
              ),
          )}
        />
        <ListFact
          label="Variables"
          items={variables.map((name) => (
            <Code key={name}>{name}</Code>
          ))}
        />
      </Facts>
    </Card>
  );
}
