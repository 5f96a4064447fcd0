import type { ReactNode } from "react";
import { CodeBlock } from "@/components/ui/code";
import { firstRequest } from "./first-request";

export function NewKey({
  url,
  workspaces,
  secret = "",
}: {
  url: string;
  workspaces: string[];
  secret?: string;
}): ReactNode {
  return (
    <>
      <CodeBlock label="Agent key" text={secret} />
      <p className="text-muted text-sm">
        To try it, paste this into a terminal. It asks for a push, so it will wait for you in Approvals.
      </p>
      <CodeBlock
        label="First request"
        text={firstRequest({ url, workspace: workspaces[0] ?? "", key: secret })}
      />
    </>
  );
}
