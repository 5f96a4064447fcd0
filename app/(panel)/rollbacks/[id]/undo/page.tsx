import type { Metadata } from "next";
import type { ReactNode } from "react";
import { call, load, requireViewer } from "@/app/_server/call";
import type { PageProps } from "@/app/_server/query";
import { PreviewOrRefusal } from "@/components/rollback/preview-or-refusal";
import { PageHeader } from "@/components/ui/page";

export const metadata: Metadata = { title: "Undo a rollback" };

export default async function UndoRollbackPage({ params }: PageProps): Promise<ReactNode> {
  await requireViewer("intent:rollback");
  const { id } = await params;
  const { intentId = "" } = await load("getRollback", { id });
  return (
    <>
      <PageHeader
        back={{ href: `/rollbacks/${id}`, label: "The rollback" }}
        title="Undo the rollback"
        lead="Puts back the work that it took away. Nothing changes until you confirm."
      />
      <PreviewOrRefusal
        intentId={intentId}
        answer={await call("undoRollback", { id, preview: true })}
        choices={{ undoesId: id }}
      />
    </>
  );
}
