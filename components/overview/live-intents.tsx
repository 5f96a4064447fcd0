"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { IntentList } from "@/components/intents/intent-list";
import { POLL_MS, readApi } from "@/components/shell/read-api";
import { withQuery, type Query } from "@/components/ui/address";
import type { OutputOf } from "@/lib/features/use-cases";

type Intents = OutputOf<"listIntents">;

export function LiveIntents({
  query,
  initial,
  empty,
}: {
  query: Query;
  initial: Intents;
  empty: ReactNode;
}): ReactNode {
  const { data } = useQuery({
    queryKey: ["intents", query],
    queryFn: ({ signal }) => readApi<Intents>(withQuery("/intents", query), signal),
    initialData: initial,
    refetchInterval: 2 * POLL_MS,
  });
  return data.items.length > 0 ? <IntentList intents={data.items} /> : empty;
}
