import type { Metadata } from "next";
import Form from "next/form";
import type { ReactNode } from "react";
import { call, load, requireViewer } from "@/app/_server/call";
import { readQuery, type PageProps } from "@/app/_server/query";
import { DraftJudgement, Judgement } from "@/components/runs/judgement";
import { pageOfRun } from "@/components/runs/origins";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { Card, PageHeader } from "@/components/ui/page";
import { can } from "@/lib/engine/access/permissions";

export const metadata: Metadata = { title: "Judge again" };

export default async function JudgeRunPage(props: PageProps): Promise<ReactNode> {
  const viewer = await requireViewer("change:read");
  const run = await load("getRun", await props.params);
  const { id, ref, origin, senderName } = run;
  const { under } = await readQuery(props);
  const versions = await load("listVersions", {});
  const changes = await load("listChanges", { status: "pending" });
  const options = [
    ...versions.items.map(({ version }, index) => ({
      value: version,
      label: `Version ${version}${index === 0 ? ", in force" : ""}`,
    })),
    ...changes.items.map((change) => ({
      value: change.ref,
      label: `${change.ref}, which ${change.summary}`,
    })),
  ];
  const answer = await call("judgeRun", {
    id,
    ...(/^MWR-/i.test(under ?? "") ? { change: under } : { version: under }),
  });

  return (
    <>
      <PageHeader
        back={{ href: pageOfRun(run), label: ref ?? "Run" }}
        title="Judge again"
        lead="Each action is judged under another world model, with the grants that it had then. Nothing is run or changed."
      />
      <Card title="Under a version or a proposed change">
        <Form action={`/runs/${id}/judge`} prefetch={false} className="flex items-end gap-2">
          <div className="w-80 min-w-0">
            <Select key={under} name="under" label="World model" options={options} defaultValue={under} />
          </div>
          <Button type="submit">Judge</Button>
        </Form>
        {answer.ok ? (
          <Judgement report={answer.value} agentName={senderName} />
        ) : (
          <Notice tone="bad" role="alert" title={answer.problem.detail} />
        )}
      </Card>
      {origin === "judged" && can(viewer.role, "world-model:draft") && (
        <Card title="Under a draft">
          <DraftJudgement id={id} agentName={senderName} inForce={(await load("getWorldModel", {})).yaml} />
        </Card>
      )}
    </>
  );
}
