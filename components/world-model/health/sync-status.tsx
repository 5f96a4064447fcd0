import Link from "next/link";
import type { ReactNode } from "react";
import { Badge, type BadgeLook } from "@/components/ui/badge";
import { Code } from "@/components/ui/code";
import { Fact, Facts } from "@/components/ui/facts";
import { Card } from "@/components/ui/page";
import { counted } from "@/components/ui/words";
import type { OutputOf } from "@/lib/features/use-cases";

type Sync = OutputOf<"getModelSync">;
type File = NonNullable<Sync["file"]>;

const STATES: Record<File["state"] | NonNullable<Sync["mirror"]>["state"], BadgeLook> = {
  starting: { label: "Starting" },
  in_force: { label: "In force", tone: "good" },
  pending: { label: "Waits for approval", tone: "accent" },
  rejected: { label: "Refused", tone: "warn" },
  expired: { label: "Expired", tone: "warn" },
  behind: { label: "Behind", tone: "warn" },
  stale: { label: "Stale", tone: "warn" },
  invalid: { label: "Invalid", tone: "bad" },
  unreadable: { label: "Unreadable", tone: "bad" },
  failing: { label: "Failing", tone: "bad" },
  current: { label: "Up to date", tone: "good" },
  catching_up: { label: "Catching up" },
};

function Place({ path, state }: { path: string; state: keyof typeof STATES }): ReactNode {
  return (
    <p className="flex flex-wrap items-center gap-2">
      <Code>{path}</Code> <Badge {...STATES[state]} />
    </p>
  );
}

function WatchedFile({ file }: { file: File }): ReactNode {
  return (
    <div className="space-y-1">
      <Place {...file} />
      <p>
        {/* The message of a file with errors only repeats the first of them. */}
        {file.problems?.length ? `It has ${counted(file.problems.length, "error")}.` : file.message}{" "}
        {file.change && (
          <Link href={`/world-model/changes/${file.change.id}`} prefetch={false} className="link">
            Open {file.change.ref}
          </Link>
        )}
      </p>
      {file.problems?.map(({ line, message }, index) => (
        <p key={index} className="wrap-anywhere">
          {line !== undefined && <span className="text-muted">Line {line}: </span>}
          {message}
        </p>
      ))}
      <p className="text-muted text-xs">
        {file.state !== "in_force" && "The model in force stays as it is. "}
        {file.reload === "apply"
          ? "A saved edit comes into force at once."
          : "A saved edit becomes a proposal."}
      </p>
    </div>
  );
}

/** Left out on a server that has neither. */
export function SyncStatus({ sync: { file, mirror } }: { sync: Sync }): ReactNode {
  if (!file && !mirror) return null;
  return (
    <Card title="Kept as code">
      <Facts>
        <Fact label="Watched file">{file && <WatchedFile file={file} />}</Fact>
        <Fact label="Git mirror">
          {mirror && (
            <div className="space-y-1">
              <Place {...mirror} />
              {mirror.error && <p className="wrap-anywhere">{mirror.error}</p>}
            </div>
          )}
        </Fact>
      </Facts>
    </Card>
  );
}
