import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

export const TONES = {
  neutral: "bg-hover text-muted",
  accent: "bg-accent-soft text-accent",
  good: "bg-good-soft text-good",
  warn: "bg-warn-soft text-warn",
  bad: "bg-bad-soft text-bad",
} as const;

export type Tone = keyof typeof TONES;

export interface BadgeLook {
  label: string;
  tone?: Tone;
  icon?: LucideIcon;
}

/** Always a word, so that colour is never the only sign. */
export function Badge({ label, tone = "neutral", icon: Icon }: BadgeLook): ReactNode {
  return (
    <span
      className={clsx(
        "inline-flex h-5 w-fit shrink-0 items-center gap-1 rounded px-1.5 text-xs font-medium whitespace-nowrap",
        TONES[tone],
      )}
    >
      {Icon && <Icon className="size-3" aria-hidden />}
      {label}
    </span>
  );
}
