import Link from "next/link";
import type { ReactNode } from "react";
import type { Severity } from "@/lib/engine/anomalies/kinds";

export type Mark = Severity | "usual" | "warming";

/** They differ in shape as well as in colour. */
const SHAPES: Record<Mark, ReactNode> = {
  usual: <circle r={2.5} fill="var(--color-accent-solid)" />,
  warming: <circle r={2.25} fill="var(--color-surface)" stroke="var(--color-muted)" />,
  low: <circle r={4} fill="var(--color-muted)" />,
  medium: <path d="M0-5.5 5.5 0 0 5.5-5.5 0Z" fill="var(--color-warn-solid)" />,
  high: <path d="M0-6 6 4.5H-6Z" fill="var(--color-bad-solid)" />,
};

export interface Point {
  x: number;
  y: number;
  mark: Mark;
  label: string;
  href: string;
}

/** A `shape` for Recharts' scatter. The keyboard stops only at points that stand out. */
export function chartPoint(props: unknown): ReactNode {
  const { cx, cy, payload } = props as { cx: number; cy: number; payload: Point };
  const { mark, label, href } = payload;
  const isPlain = mark === "usual" || mark === "warming";
  return (
    <g transform={`translate(${cx} ${cy})`}>
      <Link href={href} prefetch={false} aria-label={label} tabIndex={isPlain ? -1 : 0} className="group">
        <title>{label}</title>
        <circle r={isPlain ? 5 : 9} fill="transparent" className="group-hover:stroke-line-strong" />
        {SHAPES[mark]}
      </Link>
    </g>
  );
}

export function Legend({
  marks,
  children,
}: {
  marks: Partial<Record<Mark, string>>;
  children?: ReactNode;
}): ReactNode {
  return (
    <figcaption className="text-muted flex flex-wrap items-center gap-x-4 gap-y-1 text-xs">
      {Object.entries(marks).map(([mark, name]) => (
        <span key={mark} className="flex items-center gap-1.5">
          <svg viewBox="-7 -7 14 14" className="size-3.5" aria-hidden>
            {SHAPES[mark as Mark]}
          </svg>
          {name}
        </span>
      ))}
      {children && <span className="sm:ml-auto">{children}</span>}
    </figcaption>
  );
}
