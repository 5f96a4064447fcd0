import { OctagonAlert, Shield, ShieldAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { RiskLevel } from "@/lib/engine/risk";
import { Badge, type BadgeLook } from "./badge";

export const RISKS: Record<RiskLevel, BadgeLook> = {
  low: { label: "Low risk", icon: Shield },
  medium: { label: "Medium risk", tone: "warn", icon: ShieldAlert },
  high: { label: "High risk", tone: "bad", icon: TriangleAlert },
  critical: { label: "Critical risk", tone: "bad", icon: OctagonAlert },
};

export function RiskBadge({ level }: { level: RiskLevel }): ReactNode {
  return <Badge {...RISKS[level]} />;
}
