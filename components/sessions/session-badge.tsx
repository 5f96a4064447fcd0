import { Ban, OctagonPause, Pause, Play } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { SessionView } from "@/lib/features/gateway/session-view";

export function SessionBadge({
  session: { paused, halted, block, running },
}: {
  session: SessionView;
}): ReactNode {
  if (paused) return <Badge label="Paused" tone="bad" icon={Pause} />;
  if (halted) return <Badge label="Halted" tone="bad" icon={OctagonPause} />;
  if (block) return <Badge label="Blocked" tone="bad" icon={Ban} />;
  return running > 0 && <Badge label="Running" tone="accent" icon={Play} />;
}
