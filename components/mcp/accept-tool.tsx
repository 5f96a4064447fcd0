"use client";

import type { ReactNode } from "react";
import { acceptTool } from "@/app/actions/mcp";
import { ActionButton } from "@/components/ui/action-button";

export function AcceptTool({ id }: { id: string }): ReactNode {
  return <ActionButton act={() => acceptTool({ id })}>Accept the change</ActionButton>;
}
