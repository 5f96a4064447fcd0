import { TriangleAlert, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { Fact } from "@/components/ui/facts";

export function UndoFact({ lasting, children }: { lasting: boolean; children: string }): ReactNode {
  const Icon = lasting ? TriangleAlert : Undo2;
  return (
    <Fact label="Can it be undone?">
      <span className={`flex gap-1.5 ${lasting ? "text-bad font-medium" : ""}`}>
        <Icon className="mt-0.75 size-3.5 shrink-0" aria-hidden />
        {children}
      </span>
    </Fact>
  );
}
