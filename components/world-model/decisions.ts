import { Ban, Check, Clock } from "lucide-react";
import type { BadgeLook } from "@/components/ui/badge";
import type { Decision } from "@/lib/engine/policy/judgement";

export const DECISIONS: Record<Decision, BadgeLook> = {
  allow: { label: "Allowed", tone: "good", icon: Check },
  ask: { label: "Held", tone: "warn", icon: Clock },
  deny: { label: "Denied", tone: "bad", icon: Ban },
};
