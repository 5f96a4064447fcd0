import type { ReactNode } from "react";
import { Code } from "@/components/ui/code";
import { CopyButton } from "@/components/ui/copy-button";
import type { UpstreamView } from "@/lib/features/mcp/upstreams";
import { RemoveUpstream } from "./upstream-dialogs";

export function UpstreamList({
  upstreams,
  manages,
}: {
  upstreams: UpstreamView[];
  manages: boolean;
}): ReactNode {
  return (
    <ul className="divide-y text-sm">
      {upstreams.map(({ name, url, origin, headerNames }) => (
        <li key={name} className="flex items-center gap-2 px-4 py-2.5">
          <div className="min-w-0 grow">
            <Code>{url}</Code>
            <p className="text-muted text-xs">
              Leads to <Code>{origin}</Code>
              {headerNames.length > 0 && `, adding ${headerNames.join(", ")}`}
            </p>
          </div>
          <CopyButton text={url} label={`the address of ${name}`} />
          {manages && <RemoveUpstream name={name} />}
        </li>
      ))}
      <li className="text-muted px-4 py-3">
        {upstreams.length > 0
          ? "Give a client one of these addresses, and its agent’s key as the bearer token."
          : "None is registered. The firewall calls only servers that an admin has registered."}
      </li>
    </ul>
  );
}
