import { Pause } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { IntentView } from "@/lib/features/intents/intent-view";
import { STATUSES } from "./statuses";

export function StatusBadges({ intent }: { intent: IntentView }): ReactNode {
  return (
    <>
      <Badge {...STATUSES[intent.status]} />
      {intent.halted && !intent.endedAt && <Badge label="Halted" tone="bad" icon={Pause} />}
    </>
  );
}
