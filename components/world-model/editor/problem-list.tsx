import { CircleAlert, CircleCheck, LoaderCircle, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { counted } from "@/components/ui/words";
import { describeDifference } from "@/lib/engine/world-model/describe-difference";
import type { Problem } from "@/lib/engine/world-model/problem";
import type { Check } from "./use-check";

function Status({
  check: { fresh, result, failure, again },
  edited,
}: {
  check: Check;
  edited: boolean;
}): ReactNode {
  if (!fresh)
    return (
      <>
        <LoaderCircle className="text-muted motion-safe:animate-spin" aria-hidden /> Checking…
      </>
    );
  if (!result)
    return (
      <>
        <CircleAlert className="text-bad" aria-hidden /> The draft could not be checked. {failure}{" "}
        <Button size="small" onClick={again}>
          Try again
        </Button>
      </>
    );
  if (!result.valid)
    return (
      <>
        <CircleAlert className="text-bad" aria-hidden /> Correct{" "}
        {counted(result.problems.filter(({ severity }) => severity === "error").length, "error")} before
        submitting.
      </>
    );
  return (
    <>
      <CircleCheck className="text-good" aria-hidden />{" "}
      {edited && result.difference
        ? `No errors. The draft ${describeDifference(result.difference)}.`
        : "Nothing is changed yet."}
    </>
  );
}

export function Problems({
  problems,
  goTo,
}: {
  problems: readonly Problem[];
  goTo: (problem: Problem) => void;
}): ReactNode {
  if (problems.length === 0) return null;
  return (
    <ul
      aria-label="Problems"
      className="max-h-48 divide-y overflow-y-auto border-t text-sm [&_svg]:size-4 [&_svg]:shrink-0"
    >
      {problems.map((problem, index) => (
        <li key={index}>
          <button
            type="button"
            className="hover:bg-sunken flex w-full gap-2 px-4 py-2 text-left -outline-offset-2"
            onClick={() => goTo(problem)}
          >
            {problem.severity === "error" ? (
              <CircleAlert className="text-bad mt-0.5" aria-label="Error" />
            ) : (
              <TriangleAlert className="text-warn mt-0.5" aria-label="Warning" />
            )}
            <span className="min-w-0 wrap-anywhere">
              {problem.line !== undefined && <span className="text-muted">Line {problem.line}: </span>}
              {problem.message}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}

export function ProblemList({
  check,
  edited,
  goTo,
}: {
  check: Check;
  edited: boolean;
  goTo: (problem: Problem) => void;
}): ReactNode {
  return (
    <div className="border-t text-sm [&_svg]:size-4 [&_svg]:shrink-0">
      <p role="status" className="flex items-center gap-2 px-4 py-2.5 font-medium">
        <Status check={check} edited={edited} />
      </p>
      <Problems problems={check.result?.problems ?? []} goTo={goTo} />
    </div>
  );
}
