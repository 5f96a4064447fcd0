import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { call, load, requireViewer } from "@/app/_server/call";
import type { PageProps } from "@/app/_server/query";
import { CaptureForm } from "@/components/capture/capture-form";
import { correctionsBetween } from "@/components/capture/corrections";
import { PageHeader } from "@/components/ui/page";

export const metadata: Metadata = { title: "Edit draft" };

export default async function EditDraftPage({ params }: PageProps): Promise<ReactNode> {
  await requireViewer("intent:create");
  const intent = await load("getIntent", await params);
  const { id, ref, rawInput, source, agentId, agentName, workspace, sessionId } = intent;
  if (intent.status !== "draft") redirect(`/intents/${id}`);

  const request = { rawInput, source, agentId, workspace, sessionId };
  const read = await call("previewIntent", request);
  const corrections = read.ok ? correctionsBetween(read.value.structured, intent.structured) : {};
  return (
    <>
      <PageHeader
        back={{ href: `/intents/${id}`, label: ref }}
        title="Edit draft"
        lead="Saving makes a new revision, with you as its requester."
      />
      <CaptureForm
        agents={[{ id: agentId, name: agentName, workspaces: [workspace] }]}
        initial={request}
        draft={{ id, corrections }}
      />
    </>
  );
}
