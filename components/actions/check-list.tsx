import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Checks } from "@/lib/engine/policy/judgement";

const WORDS: Record<keyof Checks, { passed: string; failed: string }> = {
  goalAlignment: { passed: "Serves the goal", failed: "Beyond the goal" },
  constraintCompliance: { passed: "Keeps the constraints", failed: "Breaks a constraint" },
  behavioralMatch: { passed: "Expected behaviour", failed: "Unexpected behaviour" },
  sideEffectsAcceptable: { passed: "Acceptable side effects", failed: "Risky side effects" },
  authorized: { passed: "Authorised", failed: "Not authorised" },
};

export function CheckList({ checks }: { checks: Checks }): ReactNode {
  return (
    <ul className="flex flex-wrap gap-1">
      {(Object.keys(WORDS) as (keyof Checks)[]).map((name) => (
        <li key={name} className="flex">
          {checks[name] ? (
            <Badge label={WORDS[name].passed} icon={Check} />
          ) : (
            <Badge label={WORDS[name].failed} icon={X} tone="bad" />
          )}
        </li>
      ))}
    </ul>
  );
}
