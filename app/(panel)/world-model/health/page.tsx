import type { Metadata } from "next";
import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { readQuery, type PageProps } from "@/app/_server/query";
import { RawRecord } from "@/components/ui/code";
import { Card } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { AccessPatterns } from "@/components/world-model/health/access-patterns";
import { HealthSections } from "@/components/world-model/health/health-sections";
import { ScanButton } from "@/components/world-model/health/scan-button";
import { ScanList } from "@/components/world-model/health/scan-list";
import { SyncStatus } from "@/components/world-model/health/sync-status";
import { Totals } from "@/components/world-model/totals";
import { can } from "@/lib/engine/access/permissions";
import { SectionHeader } from "../section-header";

export const metadata: Metadata = { title: "Health of the world model" };

const SCANS_SHOWN = 5;

export default async function HealthPage(props: PageProps): Promise<ReactNode> {
  const [{ role }, { cursor }] = await Promise.all([requireViewer("world-model:review"), readQuery(props)]);
  const [health, scans, sync] = await Promise.all([
    load("getMemoryHealth", {}),
    load("listScans", { cursor, limit: SCANS_SHOWN }),
    load("getModelSync", {}),
  ]);
  const { enforced, builtIn, attested, unattested } = health.statistics;
  return (
    <>
      <SectionHeader
        tab="Health"
        lead={`Report ${health.id}, from Remit’s records of the last ${health.days} days.`}
      />
      <Totals
        totals={[
          { label: "Enforced", count: enforced },
          { label: "Upheld by Remit", count: builtIn },
          { label: "Attested", count: attested },
          { label: "Need attesting", count: unattested, alarming: true },
        ]}
      />
      <Card title="Scans for hidden state" aside={can(role, "world-model:decide") && <ScanButton />} flush>
        <ScanList scans={scans.items} />
      </Card>
      <Pager path="/world-model/health" query={{ cursor }} nextCursor={scans.nextCursor} />
      <SyncStatus sync={sync} />
      <HealthSections health={health} />
      <Card
        title="Who reads and changes it"
        aside={<span className="text-muted text-xs">Each verdict counts as a read</span>}
        flush
      >
        <AccessPatterns rows={health.accessPatterns} />
      </Card>
      <RawRecord record={health} />
    </>
  );
}
