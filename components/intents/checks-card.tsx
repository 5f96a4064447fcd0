import { Check, CircleDashed, CirclePlay, Clock, Minus, X } from "lucide-react";
import type { ReactNode } from "react";
import { CheckText } from "@/components/checks/check-text";
import { Badge, type BadgeLook } from "@/components/ui/badge";
import { CodeBlock } from "@/components/ui/code";
import { Card } from "@/components/ui/page";
import type { VerificationView } from "@/lib/features/checks/verification-view";
import type { IntentView } from "@/lib/features/intents/intent-view";
import { VERIFICATIONS } from "./statuses";

type Result = VerificationView["checks"][number];

const RESULTS: Record<Result["state"] | "held", BadgeLook> = {
  pending: { label: "Not run", icon: CircleDashed },
  held: { label: "Held", tone: "warn", icon: Clock },
  running: { label: "Running", tone: "accent", icon: CirclePlay },
  passed: { label: "Passed", tone: "good", icon: Check },
  failed: { label: "Failed", tone: "bad", icon: X },
  skipped: { label: "Skipped", icon: Minus },
};

function Row({ check, state, approvalId, detail, output }: Result): ReactNode {
  return (
    <li className="grid grid-cols-[5rem_minmax(0,1fr)] gap-x-2 gap-y-2 px-4 py-2.5">
      <Badge {...RESULTS[approvalId ? "held" : state]} />
      <div>
        <CheckText check={check} />
        {detail && <p className="text-bad mt-1 wrap-anywhere">{detail}</p>}
      </div>
      {output && (
        <div className="col-span-full sm:col-start-2">
          <CodeBlock label="End of the output" text={output} />
        </div>
      )}
    </li>
  );
}

function summaryOf({ verification: { state, reason }, endedAt }: IntentView): string | undefined {
  switch (state) {
    case "unverified":
      return `Nothing has confirmed that the work is done. ${reason}`;
    case "pending":
      return endedAt ? "The intent ended before they were run." : "They run when the work is reported done.";
    case "failed":
      return endedAt ? reason : `${reason} It stays open until every check passes, or a person rejects it.`;
    default:
      return undefined;
  }
}

/** Without checks there is something to say only once the intent is completed, uncertified. */
export function ChecksCard({ intent }: { intent: IntentView }): ReactNode {
  const { state, checks } = intent.verification;
  if (checks.length === 0 && (state === "verified" || intent.status !== "completed")) return null;
  const summary = summaryOf(intent);
  return (
    <Card title="Checks" aside={<Badge {...VERIFICATIONS[state]} />} flush>
      <div className="divide-y text-sm">
        {summary && <p className="text-muted px-4 py-2.5">{summary}</p>}
        {checks.length > 0 && (
          <ul className="divide-y">
            {checks.map((result, index) => (
              <Row key={index} {...result} />
            ))}
          </ul>
        )}
      </div>
    </Card>
  );
}
