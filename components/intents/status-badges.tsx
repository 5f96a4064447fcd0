import { Pause } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { IntentView } from "@/lib/features/intents/intent-view";
import { STATUSES, VERIFICATIONS } from "./statuses";

const CERTIFIED = { ...VERIFICATIONS.verified, label: "Certified" };

export function StatusBadges({ intent }: { intent: IntentView }): ReactNode {
  const { status, verification } = intent;
  const qualifies = status === "completed" || (status === "verifying" && verification.state === "failed");
  return (
    <>
      <Badge {...STATUSES[status]} />
      {qualifies && (
        <Badge
          {...(verification.state === "verified" && verification.checks.length === 0
            ? CERTIFIED
            : VERIFICATIONS[verification.state])}
        />
      )}
      {intent.halted && !intent.endedAt && <Badge label="Halted" tone="bad" icon={Pause} />}
    </>
  );
}
