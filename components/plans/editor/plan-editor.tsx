"use client";

import { useRouter } from "next/navigation";
import { useRef, useState, type ReactNode } from "react";
import { submitPlan } from "@/app/actions/plans";
import { Button } from "@/components/ui/button";
import { Form, FormProblem, Submit } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { Card } from "@/components/ui/page";
import { RiskBadge } from "@/components/ui/risk-badge";
import { counted } from "@/components/ui/words";
import { FileButtons } from "@/components/world-model/editor/file-buttons";
import { Problems } from "@/components/world-model/editor/problem-list";
import { YamlEditor, type EditorHandle } from "@/components/world-model/editor/yaml-editor";
import type { JsonSchema } from "@/lib/engine/world-model/schema/document";
import { planHref } from "../addresses";
import { ImpactFacts } from "../impact-facts";
import { EXAMPLE_PLAN } from "./example";
import { PlanPreview } from "./plan-preview";
import { usePreview } from "./use-preview";

const PLAN_FILE = { noun: "plan", name: "plan.yaml", accept: ".yaml,.yml,.json" };

const CONSEQUENCES = {
  allow: "Submit and run the plan",
  ask: "Submit it for approval",
  deny: "A denied plan cannot run",
};

interface Props {
  intentId: string;
  workspace: string;
  hasRoles: boolean;
  schema: JsonSchema;
}

export function PlanEditor({ intentId, workspace, hasRoles, schema }: Props): ReactNode {
  const router = useRouter();
  const editor = useRef<EditorHandle>(null);
  const [yaml, setYaml] = useState(EXAMPLE_PLAN);
  const [importFault, setImportFault] = useState<string>();
  const { judged, problems, again, ...preview } = usePreview(intentId, yaml);
  const isFresh = preview.yaml === yaml;
  const verdict = problems.length > 0 ? `${counted(problems.length, "problem")} to correct.` : "No errors.";
  const decision = judged?.impact.decision;

  return (
    <>
      {importFault && <Notice tone="bad" role="alert" title={importFault} />}
      <div className="grid items-start gap-5 lg:grid-cols-[minmax(0,7fr)_minmax(0,5fr)]">
        <Card
          title="Plan"
          flush
          aside={
            <span className="flex gap-1">
              <FileButtons file={PLAN_FILE} yaml={yaml} onImport={setYaml} onFault={setImportFault} />
            </span>
          }
        >
          <YamlEditor
            ref={editor}
            label="The plan, in YAML"
            text={yaml}
            onType={setYaml}
            problems={isFresh ? problems : undefined}
            schema={schema}
          />
          <div className="flex min-h-10 items-center justify-between gap-2 border-t px-4 text-sm">
            <p role="status" className="font-medium">
              {isFresh ? verdict : "Checking…"}
            </p>
            {isFresh && problems.some(({ line }) => line === undefined) && (
              <Button size="small" onClick={again}>
                Check again
              </Button>
            )}
          </div>
          <Problems problems={problems} goTo={(problem) => editor.current?.goTo(problem)} />
        </Card>
        <Card title="Impact" aside={judged && <RiskBadge level={judged.impact.riskLevel} />}>
          {judged && decision ? (
            <Form
              leaves
              submit={() => submitPlan(judged.input)}
              onDone={({ id }) => router.push(planHref(id))}
            >
              <ImpactFacts impact={judged.impact} />
              <FormProblem />
              <Submit className="max-sm:w-full" disabled={!isFresh || decision === "deny"}>
                {hasRoles && decision !== "deny" ? "Submit it to the architect" : CONSEQUENCES[decision]}
              </Submit>
            </Form>
          ) : (
            <p className="text-muted text-sm">
              Once the plan has no errors, this shows all that it would do, and you can submit it.
            </p>
          )}
        </Card>
      </div>
      {judged && <PlanPreview steps={judged.steps} workspace={workspace} />}
    </>
  );
}
