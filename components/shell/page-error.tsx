"use client";

import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/page";

export function PageError(): ReactNode {
  return (
    <EmptyState
      as="h1"
      icon={CircleAlert}
      title="This page could not be shown"
      action={<Button onClick={() => location.reload()}>Try again</Button>}
    >
      If it happens again, the server’s log has the cause.
    </EmptyState>
  );
}
