import Link from "next/link";
import { useState, type ReactNode } from "react";
import { rebaseDraft } from "@/app/actions/world-model";
import { ActionButton } from "@/components/ui/action-button";
import { withQuery } from "@/components/ui/address";
import { Button } from "@/components/ui/button";
import type { Outcome } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { Draft } from "./use-draft";

interface Props {
  draft: Draft;
  edited: boolean;
  currentVersion: string;
  /** With the draft on its new base, or with nothing to start again. */
  moveOn: (draft: Draft | undefined) => void;
}

export function StaleNotice({ draft, edited, currentVersion, moveOn }: Props): ReactNode {
  const [clashes, setClashes] = useState(false);

  async function merge(): Promise<Outcome<unknown>> {
    const result = await rebaseDraft(draft);
    if (result.ok) moveOn(result.value);
    else setClashes(result.problem.code === "stale_base");
    return result;
  }

  return (
    <Notice
      tone="warn"
      role="alert"
      title={`This draft is based on version ${draft.baseVersion}, but ${currentVersion} is now in force.`}
    >
      <Link
        href={withQuery("/world-model/history", { from: draft.baseVersion })}
        target="_blank"
        prefetch={false}
        className="link"
      >
        See what has changed since
      </Link>
      <div className="mt-2 flex flex-wrap items-start gap-2">
        {edited && <ActionButton act={merge}>Merge my changes into {currentVersion}</ActionButton>}
        {clashes && (
          <Button size="small" onClick={() => moveOn({ ...draft, baseVersion: currentVersion })}>
            Keep my text, undoing theirs
          </Button>
        )}
        <Button size="small" onClick={() => moveOn(undefined)}>
          {edited ? "Drop my changes and start again" : `Load ${currentVersion}`}
        </Button>
      </div>
    </Notice>
  );
}
