import { Ban, EyeOff, Pause, ShieldCheck, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { AgentView } from "@/lib/features/agents/agents";

export function AgentBadge({ agent }: { agent: AgentView }): ReactNode {
  if (agent.disabled) return <Badge label="Disabled" icon={Ban} />;
  if (agent.paused) return <Badge label="Paused" tone="bad" icon={Pause} />;
  if (agent.keys.length === 0) return <Badge label="No key" icon={Unplug} />;
  return agent.mode === "shadow" ? (
    <Badge label="Shadow mode" tone="warn" icon={EyeOff} />
  ) : (
    <Badge label="Enforced" tone="good" icon={ShieldCheck} />
  );
}
