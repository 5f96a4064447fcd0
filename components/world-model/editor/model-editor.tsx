"use client";

import { useRouter } from "next/navigation";
import { useRef, useState, type ReactNode } from "react";
import { PageSkeleton } from "@/components/shell/page-skeleton";
import { Notice } from "@/components/ui/notice";
import { Card, PageHeader } from "@/components/ui/page";
import { useHydrated } from "@/components/ui/use-hydrated";
import type { JsonSchema } from "@/lib/engine/world-model/schema/document";
import type { OutputOf } from "@/lib/features/use-cases";
import { DraftActions } from "./draft-actions";
import { DraftBackTest } from "./draft-back-test";
import { DraftDiff } from "./draft-diff";
import { FileButtons } from "./file-buttons";
import type { Directory } from "./forms/form-context";
import { RuleFormsCard } from "./forms/rule-forms-card";
import { ProblemList } from "./problem-list";
import { StaleNotice } from "./stale-notice";
import { TryAction } from "./try-action";
import { useCheck } from "./use-check";
import { useDraft, type Draft } from "./use-draft";
import { YamlEditor, type EditorHandle } from "./yaml-editor";

interface Props {
  viewerId: string;
  current: OutputOf<"getWorldModel">;
  /** Those that have been in force, newest first. */
  versions: string[];
  schema: JsonSchema;
  directory: Directory;
}

function Workbench({ viewerId, current, versions, schema, directory }: Props): ReactNode {
  const router = useRouter();
  const editor = useRef<EditorHandle>(null);
  const state = useDraft(viewerId, current);
  const { draft, edited, kept, setDraft } = state;
  const check = useCheck(draft.yaml);
  const [importFault, setImportFault] = useState<string>();

  // The page and the last check each know a version in force, and either may be the later one.
  const checkedVersion = check.result?.currentVersion;
  const currentVersion =
    checkedVersion && !versions.includes(checkedVersion) ? checkedVersion : current.version;
  const stale = currentVersion !== draft.baseVersion;
  const result = check.fresh ? check.result : undefined;
  const ready = edited && !stale && result?.valid === true;

  const setText = (yaml: string): void => setDraft({ ...draft, yaml });

  /** A downloaded file says which version it came from, and must not silently undo what has changed since. */
  function importText(yaml: string): void {
    const stated = /^version: *["']?([\d.]+)/m.exec(yaml)?.[1];
    setDraft({ yaml, baseVersion: versions.find((version) => version === stated) ?? current.version });
  }

  function moveOn(next: Draft | undefined): void {
    setDraft(next);
    router.refresh();
  }

  return (
    <>
      <PageHeader
        back={{ href: "/world-model", label: "World model" }}
        title="Change the rules"
        lead="Draft a change, see what it would do, then submit it. Nothing takes effect until it is approved."
        actions={<DraftActions state={state} check={check} ready={ready} />}
      />
      {stale && <StaleNotice draft={draft} edited={edited} currentVersion={currentVersion} moveOn={moveOn} />}
      {!kept && (
        <Notice
          tone="warn"
          role="alert"
          title="This browser cannot keep the draft. Download it before you leave or reload the page."
        />
      )}
      {importFault && <Notice tone="bad" role="alert" title={importFault} />}
      <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[18rem_minmax(0,1fr)] lg:grid-rows-[auto_1fr]">
        <RuleFormsCard yaml={draft.yaml} directory={directory} onEdit={setText} />
        <div className="space-y-5 lg:row-span-2">
          <Card
            title="Draft"
            flush
            aside={
              <div className="flex grow items-center gap-1">
                <span className="text-muted mr-auto text-xs">from {draft.baseVersion}</span>
                <FileButtons yaml={draft.yaml} onImport={importText} onFault={setImportFault} />
              </div>
            }
          >
            <YamlEditor
              ref={editor}
              text={draft.yaml}
              onType={setText}
              problems={result?.problems}
              schema={schema}
            />
            <ProblemList check={check} edited={edited} goTo={(problem) => editor.current?.goTo(problem)} />
          </Card>
          <DraftBackTest draft={draft} ready={ready} />
          {edited && draft.baseVersion === current.version && check.yaml !== undefined && (
            <DraftDiff base={current.yaml} yaml={check.yaml} />
          )}
        </div>
        <TryAction yaml={draft.yaml} agents={directory.agents} />
      </div>
    </>
  );
}

/** The draft is in the browser's storage, so the server cannot draw it. */
export function ModelEditor(props: Props): ReactNode {
  return useHydrated() ? (
    <Workbench {...props} />
  ) : (
    <>
      <h1 className="sr-only">Change the rules</h1>
      <PageSkeleton />
    </>
  );
}
