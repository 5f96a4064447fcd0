"use client";

import { CalendarClock } from "lucide-react";
import type { ReactNode } from "react";
import { deleteExportSchedule, scheduleExport } from "@/app/actions/exports";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { RelativeTime } from "@/components/ui/time";
import { CADENCE_NAMES, CADENCES, describeContents, type Cadence } from "@/lib/engine/audit/contents";
import type { ScheduleView } from "@/lib/features/exports/schedules";
import { ContentsFields, contentsFrom, SampleSizeField, TimeZoneField } from "./contents-fields";

export function ScheduleExport(): ReactNode {
  return (
    <FormDialog
      trigger={
        <Button>
          <CalendarClock aria-hidden /> Schedule…
        </Button>
      }
      title="Schedule an export"
      description="Each period is exported as soon as it is over, beginning with the present one, and appears on this page."
      confirm="Schedule it"
      submit={(values) =>
        scheduleExport({ cadence: values.text("cadence") as Cadence, ...contentsFrom(values) })
      }
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Select
          name="cadence"
          label="How often"
          options={CADENCES.map((value) => ({ value, label: CADENCE_NAMES[value] }))}
          defaultValue="monthly"
        />
        <TimeZoneField />
      </div>
      <ContentsFields />
      <SampleSizeField />
    </FormDialog>
  );
}

export function ScheduleList({ schedules }: { schedules: ScheduleView[] }): ReactNode {
  return (
    <ul className="divide-y">
      {schedules.map(({ id, cadence, contents, ownerName, next }) => (
        <li key={id} className="flex items-center gap-3 px-4 py-2.5 text-sm">
          <div className="min-w-0 grow">
            <p className="font-medium">
              {CADENCE_NAMES[cadence]}, next <RelativeTime iso={next.to} />
            </p>
            <p className="text-muted truncate text-xs">
              {describeContents(contents)} · {contents.timeZone} · {ownerName}
            </p>
          </div>
          <FormDialog
            trigger={<Button size="small">End…</Button>}
            title="End this schedule?"
            description="It exports no further period. The exports that it has made stay."
            confirm="End the schedule"
            danger
            submit={() => deleteExportSchedule({ id })}
          />
        </li>
      ))}
    </ul>
  );
}
