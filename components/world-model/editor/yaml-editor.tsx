import { isolateHistory } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import {
  useEffect,
  useEffectEvent,
  useId,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  type ReactNode,
  type Ref,
} from "react";
import { flushSync } from "react-dom";
import type { Problem } from "@/lib/engine/world-model/problem";
import type { JsonSchema } from "@/lib/engine/world-model/schema/document";
import { editorExtensions } from "./editor-extensions";
import { diagnosticsOf, rangeOf, replacementBetween } from "./editor-text";

export interface EditorHandle {
  goTo: (problem: Problem) => void;
}

interface Props {
  label?: string;
  /** With line feeds only. Another text than the one typed takes its place, as one step that can be undone. */
  text: string;
  onType: (text: string) => void;
  /** Of this very text. While they are not known, the earlier marks stay. */
  problems: readonly Problem[] | undefined;
  schema: JsonSchema;
  ref: Ref<EditorHandle>;
}

export function YamlEditor({
  label = "The world model, in YAML",
  text,
  onType,
  problems,
  schema,
  ref,
}: Props): ReactNode {
  const helpId = useId();
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  // The text must be drawn before the next key arrives, or that key would be undone.
  const typed = useEffectEvent((now: string) => flushSync(() => onType(now)));
  const start = useEffectEvent(() => ({ doc: text, extensions: editorExtensions(schema, helpId, label) }));

  useLayoutEffect(() => {
    const { doc, extensions } = start();
    const listener = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((each) => each.annotation(Transaction.remote)))
        typed(state.doc.toString());
    });
    const created = new EditorView({
      parent: parent.current ?? undefined,
      doc,
      extensions: [extensions, listener],
    });
    view.current = created;
    return () => created.destroy();
  }, []);

  useLayoutEffect(() => {
    const shown = view.current?.state.doc.toString();
    if (shown === undefined || shown === text) return;
    const changes = replacementBetween(shown, text);
    view.current?.dispatch({
      changes,
      selection: { anchor: changes.from },
      effects: EditorView.scrollIntoView(changes.from, { y: "center" }),
      annotations: [Transaction.remote.of(true), isolateHistory.of("full")],
    });
  }, [text]);

  useEffect(() => {
    const state = view.current?.state;
    if (state && problems) view.current?.dispatch(setDiagnostics(state, diagnosticsOf(state.doc, problems)));
  }, [problems]);

  useImperativeHandle(ref, () => ({
    goTo(problem) {
      if (!view.current) return;
      const { from } = rangeOf(view.current.state.doc, problem);
      view.current.dispatch({
        selection: { anchor: from },
        effects: EditorView.scrollIntoView(from, { y: "center" }),
      });
      view.current.focus();
    },
  }));

  return (
    <>
      {/* 16 px on a phone, where Safari zooms in on anything smaller. */}
      <div
        ref={parent}
        className="outline-accent isolate h-[52vh] min-h-72 p-px text-[16px] -outline-offset-1 focus-within:outline sm:text-sm"
      />
      <p id={helpId} className="text-muted bg-sunken border-t px-4 py-1.5 text-xs max-sm:sr-only">
        Ctrl+Space suggests. Ctrl+F or ⌘F finds. Tab leaves the editor.
      </p>
    </>
  );
}
