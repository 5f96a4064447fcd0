import { PackageOpen } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { load } from "@/app/_server/call";
import { readQuery, type PageProps } from "@/app/_server/query";
import { AuditHeader } from "@/components/audit/section-header";
import { ExportForm } from "@/components/exports/export-form";
import { ExportList } from "@/components/exports/export-list";
import { ScheduleExport, ScheduleList } from "@/components/exports/schedules";
import { isUnfinished } from "@/components/exports/words";
import { KeepCurrent } from "@/components/shell/keep-current";
import { Card, EmptyState } from "@/components/ui/page";
import { PAGE_SIZE, Pager } from "@/components/ui/pager";

export const metadata: Metadata = { title: "Exports" };

export default async function ExportsPage(props: PageProps): Promise<ReactNode> {
  const { from, to, timeZone, cursor } = await readQuery(props);
  const { items, nextCursor } = await load("listExports", { cursor, limit: PAGE_SIZE });
  const { items: schedules } = await load("listExportSchedules", {});
  return (
    <>
      <AuditHeader current="/audit/exports" actions={<ScheduleExport />} />
      <Card title="Export a period">
        <ExportForm from={from} to={to} timeZone={timeZone} />
      </Card>
      {schedules.length > 0 && (
        <div id="schedules" className="scroll-mt-4">
          <Card title="Schedules" flush>
            <ScheduleList schedules={schedules} />
          </Card>
        </div>
      )}
      <Card title="Exports" flush>
        {items.length > 0 ? (
          <ExportList exports={items} />
        ) : (
          <EmptyState icon={PackageOpen} title="No exports yet" />
        )}
      </Card>
      <Pager path="/audit/exports" query={{ cursor }} nextCursor={nextCursor} />
      {items.some(isUnfinished) && <KeepCurrent busy />}
    </>
  );
}
