import type { SnapshotView } from "../../../features/world-model/snapshots/snapshots";
import { localTime, table, type PageFlags } from "../everyday/layout";
import type { Verb } from "../everyday/run-verb";

const COLUMNS: Record<string, (snapshot: SnapshotView) => string> = {
  ID: ({ id }) => id,
  VERSION: ({ version }) => version,
  TAKEN: ({ createdAt }) => localTime(createdAt),
  "RESTORE TEST": ({ rollbackTested }) => (rollbackTested ? "passed" : "failed"),
  REQUESTER: ({ requesterName }) => requesterName,
  REASON: ({ reason }) => reason,
};

export const snapshots: Verb<PageFlags & { archived?: boolean }> = async (
  { api },
  { limit, cursor, archived },
) => {
  const page = await api("listSnapshots", { limit, cursor, archived: archived ? "include" : undefined });
  return {
    answer: page,
    lines: () => table(page, COLUMNS, "There are no snapshots. One is taken before each change."),
  };
};
