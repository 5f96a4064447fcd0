import { Bot, Braces, MessageSquare, Paperclip, Sparkles, Wrench, type LucideIcon } from "lucide-react";
import { counted } from "@/components/ui/words";
import { formatUsd } from "@/lib/engine/gateway/money";
import type { SpanStep } from "@/lib/features/replay/steps";

export const ROLES: Record<SpanStep["role"], { label: string; icon: LucideIcon }> = {
  agent: { label: "Agent", icon: Bot },
  model: { label: "Model call", icon: Sparkles },
  tool: { label: "Tool call", icon: Wrench },
  artifact: { label: "Artifact", icon: Paperclip },
  note: { label: "Note", icon: MessageSquare },
  other: { label: "Span", icon: Braces },
};

export const CLAIMS = {
  allow: "said to be allowed",
  ask: "said to be held",
  deny: "said to be denied",
} as const;

export const ORPHANS = {
  missing: "Its parent has not arrived.",
  cycle: "Its parents lead back to itself.",
} as const;

const COUNTED_AT = { gateway: "counted at the gateway", spans: "counted at other steps" } as const;

/** Nothing for a span that called no model. */
export function describeSpend({ role, usage, usd, countedAt }: SpanStep): string | undefined {
  if (!usage && role !== "model") return undefined;
  const tokens = usage ? counted(usage.inputTokens + usage.outputTokens, "token") : "usage unknown";
  return `${tokens}, ${countedAt ? COUNTED_AT[countedAt] : usd === undefined ? "cost unknown" : formatUsd(usd)}`;
}
