import { useState } from "react";
import type { OutputOf } from "@/lib/features/use-cases";

export interface Draft {
  yaml: string;
  /** The version that it was made from. */
  baseVersion: string;
}

function recall(key: string): Draft | undefined {
  try {
    const { yaml, baseVersion } = JSON.parse(sessionStorage.getItem(key) ?? "{}") as Partial<Draft>;
    return typeof yaml === "string" && typeof baseVersion === "string" ? { yaml, baseVersion } : undefined;
  } catch {
    return undefined;
  }
}

/** Gives whether it worked: storage can be full, or switched off. */
function remember(key: string, draft: Draft | undefined): boolean {
  try {
    sessionStorage.removeItem(key);
    if (draft) sessionStorage.setItem(key, JSON.stringify(draft));
    return true;
  } catch {
    return !draft;
  }
}

export interface DraftState {
  draft: Draft;
  /** It is not simply the model in force. */
  edited: boolean;
  /** It would survive a reload. */
  kept: boolean;
  /** Nothing starts again from the model in force. */
  setDraft: (draft: Draft | undefined) => void;
}

/** A person's draft, kept for as long as the tab lives. It reads storage at once, so it cannot run on the server. */
export function useDraft(viewerId: string, current: OutputOf<"getWorldModel">): DraftState {
  const key = `remit.world-model.draft.${viewerId}`;
  const [{ own, kept }, setState] = useState(() => ({ own: recall(key), kept: true }));
  return {
    draft: own ?? { yaml: current.yaml, baseVersion: current.version },
    edited: own !== undefined,
    kept,
    setDraft(draft) {
      const next = draft?.yaml === current.yaml && draft.baseVersion === current.version ? undefined : draft;
      setState({ own: next, kept: remember(key, next) });
    },
  };
}
