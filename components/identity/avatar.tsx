import type { ReactNode } from "react";

export function Avatar({ name }: { name: string }): ReactNode {
  return (
    <span
      aria-hidden
      className="bg-surface grid size-7 shrink-0 place-items-center rounded-full border text-xs font-medium uppercase"
    >
      {[...name][0]}
    </span>
  );
}
