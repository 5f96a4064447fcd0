import { useEffect, useState } from "react";
import { checkDraft } from "@/app/actions/world-model";
import type { OutputOf } from "@/lib/features/use-cases";

const PAUSE_MS = 400;

export interface Check {
  /** The latest answer, and the text that it is about. */
  result?: OutputOf<"checkDraft">;
  yaml?: string;
  /** Why there is no result. */
  failure?: string;
  /** The answer is about the text as it stands. */
  fresh: boolean;
  again: () => void;
}

/** Checks a draft once typing pauses, and again on coming back to the tab, when its base may have gone stale. */
export function useCheck(yaml: string): Check {
  const [answer, setAnswer] = useState<Pick<Check, "result" | "yaml" | "failure">>({});
  const [round, setRound] = useState(0);

  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(() => {
      void checkDraft({ yaml })
        .then(
          (outcome) => (outcome.ok ? { result: outcome.value } : { failure: outcome.problem.detail }),
          () => ({ failure: "Remit did not answer." }),
        )
        .then((found) => wanted && setAnswer({ ...found, yaml }));
    }, PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [yaml, round]);

  useEffect(() => {
    const again = (): void => setRound((last) => last + 1);
    addEventListener("focus", again);
    return () => removeEventListener("focus", again);
  }, []);

  return { ...answer, fresh: answer.yaml === yaml, again: () => setRound((last) => last + 1) };
}
