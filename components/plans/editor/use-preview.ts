import { useEffect, useState } from "react";
import { previewPlan } from "@/app/actions/plans";
import type { Problem } from "@/lib/engine/world-model/problem";
import type { InputOf, OutputOf } from "@/lib/features/use-cases";
import { faultAt, placeRefusal, readPlan } from "./read-plan";

const PAUSE_MS = 500;

export interface Preview {
  /** The text that the rest is about. */
  yaml?: string;
  problems: Problem[];
  /** `input` is exactly what was judged, and so what is sent. */
  judged?: OutputOf<"previewPlan"> & { input: InputOf<"submitPlan"> };
}

async function judge(intentId: string, yaml: string): Promise<Preview> {
  const read = readPlan(yaml);
  if ("problems" in read) return read;
  const input = { ...read.plan, id: intentId } as InputOf<"submitPlan">;
  const answer = await previewPlan(input);
  return answer.ok
    ? { problems: [], judged: { ...answer.value, input } }
    : { problems: placeRefusal(yaml, answer.problem) };
}

const UNANSWERED = { problems: [faultAt(undefined, "Remit did not answer.")] };

/** Has the plan judged once typing pauses. */
export function usePreview(intentId: string, yaml: string): Preview & { again: () => void } {
  const [preview, setPreview] = useState<Preview>({ problems: [] });
  const [round, setRound] = useState(0);
  useEffect(() => {
    let isWanted = true;
    const timer = setTimeout(() => {
      void judge(intentId, yaml)
        .catch(() => UNANSWERED)
        .then((found) => isWanted && setPreview({ ...found, yaml }));
    }, PAUSE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [intentId, yaml, round]);
  return { ...preview, again: () => setRound(round + 1) };
}
