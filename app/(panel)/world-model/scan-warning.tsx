import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { counted } from "@/components/ui/words";
import { can } from "@/lib/engine/access/permissions";

/** Shown, to those who review, while the latest finished scan has findings. */
export async function ScanWarning(): Promise<ReactNode> {
  const { role } = await requireViewer();
  if (!can(role, "world-model:review")) return null;
  // At most one is running.
  const scan = (await load("listScans", { limit: 2 })).items.find(({ state }) => state === "finished");
  if (!scan?.findings) return null;
  return (
    <Notice
      tone="warn"
      title={`The latest scan for hidden state has ${counted(scan.findings, "finding")}`}
      action={
        <ButtonLink href={`/world-model/scans/${scan.id}`} size="small" className="text-ink">
          Read the findings
        </ButtonLink>
      }
    >
      Agents may be acting on something that is not in the world model.
    </Notice>
  );
}
