"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { startScan } from "@/app/actions/world-model";
import { ActionButton } from "@/components/ui/action-button";
import type { Outcome } from "@/components/ui/form";

export function ScanButton(): ReactNode {
  const router = useRouter();

  async function scan(): Promise<Outcome<unknown>> {
    const result = await startScan({});
    if (result.ok) router.push(`/world-model/scans/${result.value.id}`);
    return result;
  }

  return (
    <ActionButton variant="secondary" act={scan}>
      Scan now
    </ActionButton>
  );
}
