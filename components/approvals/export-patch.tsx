import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { exportSandboxRun } from "@/app/actions/approvals";
import { onOneLine } from "@/components/changes/describe-change";
import { Button } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { Annotated } from "@/components/ui/facts";
import { FormDialog } from "@/components/ui/form-dialog";
import { formatCount } from "@/components/ui/words";
import type { OutputOf } from "@/lib/features/use-cases";

const NAMED = 20;
/** Long enough for the browser to have begun reading it. */
const KEEP_ADDRESS_MS = 60_000;

function download({ id, patch }: OutputOf<"exportSandboxRun">): void {
  const href = URL.createObjectURL(new Blob([patch], { type: "text/x-diff" }));
  Object.assign(document.createElement("a"), { href, download: `remit-${id}.patch` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_ADDRESS_MS);
}

function listLeftOut({ leftOut }: OutputOf<"exportSandboxRun">): ReactNode {
  if (leftOut.length === 0) return null;
  return (
    <ul className="space-y-1.5 text-sm">
      {leftOut.slice(0, NAMED).map(({ path, why }) => (
        <li key={path}>
          <Annotated note={why}>
            <Code>{onOneLine(path)}</Code>
          </Annotated>
        </li>
      ))}
      {leftOut.length > NAMED && <li>And {formatCount(leftOut.length - NAMED)} more.</li>}
    </ul>
  );
}

export function ExportPatch({ runId }: { runId: string }): ReactNode {
  return (
    <FormDialog
      trigger={
        <Button size="small">
          <Download aria-hidden />
          Export patch…
        </Button>
      }
      title="Export as a patch"
      description="The patch is for git apply, and holds every change that may be applied, whatever is selected. Nothing in it is redacted, and the export is recorded."
      confirm="Download the patch"
      submit={async () => {
        const answer = await exportSandboxRun({ id: runId });
        if (answer.ok) download(answer.value);
        return answer;
      }}
      reveal={listLeftOut}
      revealNote="The patch has been downloaded. It leaves these out."
    />
  );
}
