"use client";

import { useRouter } from "next/navigation";
import { useRef, useState, type ReactNode } from "react";
import { saveRunbook } from "@/app/actions/runbooks";
import { Form, FormProblem, Submit, type Outcome } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { Card } from "@/components/ui/page";
import { FileButtons } from "@/components/world-model/editor/file-buttons";
import { Problems } from "@/components/world-model/editor/problem-list";
import { YamlEditor, type EditorHandle } from "@/components/world-model/editor/yaml-editor";
import type { Problem } from "@/lib/engine/world-model/problem";

const RUNBOOK_FILE = { noun: "runbook", name: "runbook.yaml", accept: ".yaml,.yml" };
const NO_SCHEMA = {};

const EXAMPLE = `name: folder-size
description: Says how much a folder holds.

parameters:
  folder: { type: path, description: The folder to measure. }

tools:
  - { name: du, version: "8.22" }

steps:
  - id: measure
    title: Measure {{folder}}
    # A step that only reports has its command as its check.
    check:
      run: [du, --summarize, --human-readable, "{{folder}}"]
`;

export function RunbookEditor({
  initial = EXAMPLE,
  replaces,
}: {
  initial?: string | undefined;
  replaces?: string | undefined;
}): ReactNode {
  const router = useRouter();
  const editor = useRef<EditorHandle>(null);
  const [yaml, setYaml] = useState(initial);
  const [importFault, setImportFault] = useState<string>();
  const [found, setFound] = useState<{ yaml: string; problems: Problem[] }>({ yaml, problems: [] });

  async function save(): Promise<Outcome<{ name: string }>> {
    // Under another name it is a new runbook, which must not take the place of a third.
    const keepsName =
      replaces !== undefined && new RegExp(`^["']?name["']?:\\s*["']?${replaces}(?![\\w-])`, "m").test(yaml);
    const answer = await saveRunbook({ yaml, replace: keepsName });
    const problems = (!answer.ok && (answer.problem as { problems?: Problem[] }).problems) || [];
    setFound({ yaml, problems });
    return problems.length > 0
      ? { ok: false, problem: { detail: "It was not saved. Correct what is listed above." } }
      : answer;
  }

  return (
    <>
      {importFault && <Notice tone="bad" role="alert" title={importFault} />}
      <Card
        title="Runbook"
        flush
        aside={
          <span className="flex gap-1">
            <FileButtons file={RUNBOOK_FILE} yaml={yaml} onImport={setYaml} onFault={setImportFault} />
          </span>
        }
      >
        <YamlEditor
          ref={editor}
          label="The runbook, in YAML"
          text={yaml}
          onType={setYaml}
          problems={found.yaml === yaml ? found.problems : undefined}
          schema={NO_SCHEMA}
        />
        <Problems problems={found.problems} goTo={(problem) => editor.current?.goTo(problem)} />
      </Card>
      <Form leaves submit={save} onDone={({ name }) => router.push(`/runbooks/${name}`)}>
        <FormProblem />
        <Submit>Check and save</Submit>
      </Form>
    </>
  );
}
