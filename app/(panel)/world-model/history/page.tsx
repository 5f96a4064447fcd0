import type { Metadata } from "next";
import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { readQuery, type PageProps } from "@/app/_server/query";
import { Card, SeeAll } from "@/components/ui/page";
import { PAGE_SIZE, Pager } from "@/components/ui/pager";
import { CompareForm } from "@/components/world-model/history/compare-form";
import { VersionRow } from "@/components/world-model/history/version-row";
import { ModelDiff } from "@/components/world-model/model-diff";
import { can } from "@/lib/engine/access/permissions";
import { capitalise } from "@/lib/engine/capture/prose";
import { LIMITS } from "@/lib/engine/limits";
import { describeDifference } from "@/lib/engine/world-model/describe-difference";
import { SectionHeader } from "../section-header";

export const metadata: Metadata = { title: "History of the world model" };

export default async function HistoryPage(props: PageProps): Promise<ReactNode> {
  const [{ role }, { from, to, cursor, version }] = await Promise.all([requireViewer(), readQuery(props)]);
  // Both lists are paged by version, and a version has at most one snapshot.
  const page = { limit: PAGE_SIZE, cursor };
  const [all, { items, nextCursor }, listed, comparison] = await Promise.all([
    load("listVersions", { limit: LIMITS.pageSize }),
    load("listVersions", { ...page, version }),
    version ? undefined : load("listSnapshots", { ...page, archived: "include" }),
    from ? load("compareVersions", { from, to }) : undefined,
  ]);
  const versions = all.items.map((entry) => entry.version);
  const id = items[0]?.snapshotId;
  const snapshots = listed?.items ?? (id ? [await load("getSnapshot", { id })] : []);

  return (
    <>
      <SectionHeader
        tab="History"
        lead="Every version is kept. Restoring one proposes a change, and makes a new version."
      />
      {versions.length > 1 && <CompareForm versions={versions} from={comparison?.from} to={comparison?.to} />}
      {comparison && (
        <Card
          title={`From ${comparison.from} to ${comparison.to}`}
          aside={
            <span className="text-muted text-xs">
              {capitalise(describeDifference(comparison.difference))}
            </span>
          }
          flush
        >
          <ModelDiff patch={comparison.patch} />
        </Card>
      )}
      <Card
        title={version ? `Version ${items[0]?.version ?? version}` : "Versions"}
        aside={version && <SeeAll href="/world-model/history">All versions</SeeAll>}
        flush
      >
        <ul className="divide-y">
          {items.map((entry) => (
            <VersionRow
              key={entry.version}
              entry={entry}
              snapshot={snapshots.find((each) => each.id === entry.snapshotId)}
              isOpen={Boolean(version)}
              inForce={entry.version === versions[0]}
              mayRestore={can(role, "world-model:propose")}
              mayTest={can(role, "world-model:decide")}
            />
          ))}
        </ul>
      </Card>
      <Pager path="/world-model/history" query={{ cursor }} nextCursor={nextCursor} />
    </>
  );
}
