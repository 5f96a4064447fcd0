import { Download, GitCompareArrows, Scale } from "lucide-react";
import type { ReactNode } from "react";
import type { TimelinePlace } from "@/components/timeline/place";
import { ButtonLink } from "@/components/ui/button";
import type { ExportFormat } from "@/lib/features/replay/export-run";

const FORMATS: { format: ExportFormat; label: string }[] = [
  { format: "jsonl", label: "JSONL" },
  { format: "otlp", label: "OTLP" },
  { format: "check", label: "Check input" },
];

export function RunTools({ place, children }: { place: TimelinePlace; children: ReactNode }): ReactNode {
  const { runId, origin, workspace } = place;
  return (
    <div className="flex flex-wrap items-center gap-x-1.5 gap-y-2 border-b px-4 py-2">
      {children}
      <ButtonLink href={`/runs/${runId}/compare`} size="small" variant="quiet">
        <GitCompareArrows aria-hidden /> Compare
      </ButtonLink>
      {origin === "judged" && (
        <ButtonLink href={`/runs/${runId}/judge`} size="small" variant="quiet">
          <Scale aria-hidden /> Judge again
        </ButtonLink>
      )}
      <div role="group" aria-label="Export" className="text-muted flex items-center gap-3 text-sm sm:ml-auto">
        <span className="flex items-center gap-1.5">
          <Download className="size-3.5" aria-hidden /> Export
        </span>
        {FORMATS.filter(({ format }) => format !== "check" || workspace).map(({ format, label }) => (
          <a
            key={format}
            href={`/api/v1/runs/${runId}/export?format=${format}`}
            download
            className="link py-0.5"
          >
            {label}
          </a>
        ))}
      </div>
    </div>
  );
}
