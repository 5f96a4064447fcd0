import Link from "next/link";
import type { ReactNode } from "react";
import { withQuery } from "@/components/ui/address";
import { Badge } from "@/components/ui/badge";
import { Code, Exact } from "@/components/ui/code";
import { counted } from "@/components/ui/words";
import type { McpToolView } from "@/lib/features/mcp/read-servers";
import { describeTool, policyOf } from "./tool-policy";

/** A tool's link narrows the page at `path` to it, which also shows its description in full. */
export function ToolList({ tools, path }: { tools: McpToolView[]; path: string }): ReactNode {
  if (tools.length === 0) return <p className="text-muted px-4 py-6 text-center text-sm">No tools.</p>;
  return (
    <ul className="@container divide-y">
      {tools.map((tool) => (
        <li
          key={tool.name}
          className="hover:bg-sunken relative grid grid-cols-[1fr_auto] gap-x-4 gap-y-1.5 px-4 py-2.5 text-sm @xl:grid-cols-[minmax(0,1fr)_8rem_4.5rem]"
        >
          <div className="col-span-full min-w-0 space-y-0.5 @xl:col-span-1">
            <Link
              href={withQuery(path, { tool: tool.name })}
              prefetch={false}
              className="row-link font-medium"
            >
              <Code>{tool.name}</Code>
            </Link>
            {tool.description && (
              <p className={tools.length > 1 ? "truncate" : "wrap-anywhere whitespace-pre-line"}>
                <bdi>
                  <Exact text={tool.description} />
                </bdi>
              </p>
            )}
            <p className="text-muted text-xs">{describeTool(tool)}</p>
          </div>
          <Badge {...policyOf(tool)} />
          <span className="text-muted text-right text-xs leading-5">{counted(tool.callCount, "call")}</span>
        </li>
      ))}
    </ul>
  );
}
