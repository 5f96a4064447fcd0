import type { ReactNode } from "react";
import { Badge, type BadgeLook } from "@/components/ui/badge";

interface Props {
  look: BadgeLook;
  sentence: string;
  notes: (string | false | undefined)[];
  action?: ReactNode;
  children?: ReactNode;
}

export function RuleRow({ look, sentence, notes, action, children }: Props): ReactNode {
  return (
    <li className="flex items-start gap-x-4 gap-y-1.5 px-4 py-3 text-sm max-sm:flex-col">
      <span className="flex w-32 shrink-0">
        <Badge {...look} />
      </span>
      <div className="min-w-0 grow space-y-1 max-sm:w-full">
        <p className="font-medium">
          <bdi>{sentence}</bdi>
        </p>
        <p className="text-muted text-xs">{notes.filter(Boolean).join(" · ")}</p>
        {children}
      </div>
      {action}
    </li>
  );
}
