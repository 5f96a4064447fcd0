"use client";

import { useQuery } from "@tanstack/react-query";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { POLL_MS, readApi } from "@/components/shell/read-api";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { counted } from "@/components/ui/words";
import type { OutputOf } from "@/lib/features/use-cases";

type Health = OutputOf<"getNotificationHealth">;

/** Stands above every page but the one that gives the causes. */
export function FailureWarning({ initial }: { initial: Health }): ReactNode {
  const path = usePathname();
  const { data } = useQuery({
    // With `initial` in the key, a fresh answer from the server replaces what was polled.
    queryKey: ["notification-health", initial],
    queryFn: ({ signal }) => readApi<Health>("/deliveries/health", signal),
    initialData: initial,
    refetchInterval: 5 * POLL_MS,
  });
  const [first, ...others] = data.failingChannels;
  if (!first || path === "/notifications") return null;
  return (
    <Notice
      tone="warn"
      title={
        <>
          Messages are not reaching <bdi className="wrap-anywhere">{first.name}</bdi>
          {others.length > 0 && ` and ${counted(others.length, "other channel")}`}
        </>
      }
      action={
        <ButtonLink href="/notifications?outcome=failed" size="small" className="text-ink">
          See why
        </ButtonLink>
      }
    />
  );
}
