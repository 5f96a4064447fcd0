"use client";

import { useRouter } from "next/navigation";
import { useEffect, type ReactNode } from "react";
import { POLL_MS } from "@/components/shell/read-api";

/** Renders the page afresh while its tab is visible, and more often while it is `busy`. */
export function KeepCurrent({ busy }: { busy: boolean }): ReactNode {
  const router = useRouter();
  useEffect(() => {
    const timer = setInterval(
      () => {
        if (document.hidden) return;
        // Refreshing against a server that is down would replace the page with the browser's error.
        fetch("/healthz").then(
          ({ ok }) => ok && router.refresh(),
          () => undefined,
        );
      },
      busy ? POLL_MS : 5 * POLL_MS,
    );
    return () => clearInterval(timer);
  }, [busy, router]);
  return null;
}
