import { STATUSES } from "@/components/intents/statuses";
import { counted, formatCount } from "@/components/ui/words";
import type { IntentView } from "@/lib/features/intents/intent-view";
import type { Connected, Sight } from "./look";
import { forLabel } from "./plain-text";

const INTENT_CHARS = 40;

export interface StatusWords {
  text: string;
  /** Plain text, never Markdown. */
  tooltip: string;
  tone?: "warning" | "error" | undefined;
}

const WITHOUT_COUNT = {
  away: { text: "$(debug-disconnect) Remit is away" },
  signed_out: { text: "$(account) Remit: sign in" },
  misconfigured: { text: "$(warning) Remit: check settings", tone: "error" },
} as const;

export function stateOf({ halted, status }: IntentView): string {
  return halted ? "Halted" : STATUSES[status].label;
}

function connectedWords({ url, name, intents, held, pending }: Connected): StatusWords {
  const [current, ...others] = intents;
  const what = current ? forLabel(current.structured.what, INTENT_CHARS) : "No intent";
  const lines = [
    current
      ? `${current.ref} · ${stateOf(current)} · ${current.agentName}: ${current.structured.what}`
      : "No intent is open in this workspace.",
    others.length > 0 && `And ${counted(others.length, "other intent")} in this workspace.`,
    `${counted(pending, "approval")} waiting, ${formatCount(held.length)} in this workspace.`,
    `Signed in to ${url} as ${name}.`,
  ];
  return {
    // The count comes first, so that an intent's words cannot pass for it.
    text: `$(shield) ${formatCount(pending)} waiting · ${current?.halted ? "$(debug-pause) Halted: " : ""}${what}`,
    tooltip: lines.flatMap((line) => (line ? forLabel(line) : [])).join("\n"),
    tone: current?.halted ? "error" : held.length > 0 ? "warning" : undefined,
  };
}

export function statusWords(sight: Sight): StatusWords {
  if (sight.state === "connected") return connectedWords(sight);
  return { ...WITHOUT_COUNT[sight.state], tooltip: forLabel(sight.why) };
}
