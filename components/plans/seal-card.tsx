import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { ChangeList } from "@/components/changes/change-list";
import { readApi } from "@/components/shell/read-api";
import { withQuery } from "@/components/ui/address";
import { Code, Disclosure } from "@/components/ui/code";
import { Fact, Facts } from "@/components/ui/facts";
import { Card } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { counted } from "@/components/ui/words";
import type { PlanView } from "@/lib/features/plans/plan-view";
import type { OutputOf } from "@/lib/features/use-cases";
import { Unread } from "./use-step-details";

type Seal = OutputOf<"getSeal">;

function Sealed({ plan, seal }: { plan: PlanView; seal: Seal }): ReactNode {
  const { statement, signature, evidence, diffs } = seal;
  const { verdict, skipped, sealedAt, planHash, evidenceHash, diffsHash } = statement;
  const actions = evidence.flatMap((step) => step.actions);
  const unsandboxed = actions.filter((action) => action.unsandboxed).length;
  const rounds = new Set(evidence.map(({ round }) => round)).size;
  const hashes = { Plan: planHash, Evidence: evidenceHash, Diffs: diffsHash, Signature: signature };
  return (
    <>
      <Facts>
        <Fact label="Verdict">
          {verdict === "certified"
            ? `Certified by ${plan.passes.verify?.byName}`
            : "Verified by its checks alone"}
          , and signed <Time iso={sealedAt} />.
          {skipped > 0 && (
            <strong className="font-medium"> A person skipped {counted(skipped, "step")}.</strong>
          )}
        </Fact>
        <Fact label="Evidence">
          {counted(actions.length, "action")} in {counted(evidence.length, "step")}
          {rounds > 1 && `, over ${rounds} rounds`}.
          {unsandboxed > 0 && ` ${counted(unsandboxed, "command")} ran outside the sandbox.`}
        </Fact>
      </Facts>
      <ChangeList
        changes={diffs}
        diffPath={({ first, last, database }) =>
          first && database === undefined
            ? withQuery(`/intents/${plan.intentId}/diff`, { first, last })
            : undefined
        }
      />
      <Disclosure summary="Hashes and signature">
        <Facts>
          {Object.entries(hashes).map(([label, hash]) => (
            <Fact key={label} label={label}>
              <Code>{hash}</Code>
            </Fact>
          ))}
        </Facts>
      </Disclosure>
    </>
  );
}

export function SealCard({ plan }: { plan: PlanView }): ReactNode {
  const path = `/plans/${plan.id}/seal`;
  const query = useQuery({
    queryKey: ["seal", plan.id],
    queryFn: ({ signal }) => readApi<Seal>(path, signal),
    staleTime: Infinity,
  });
  const download = (
    <a
      href={`/api/v1${path}`}
      download={`seal-${plan.id}.json`}
      className="link flex min-h-7 items-center gap-1.5 text-sm"
    >
      <Download className="size-3.5" aria-hidden /> Download the seal
    </a>
  );
  return (
    <Card title="Seal" aside={download}>
      {query.data ? <Sealed plan={plan} seal={query.data} /> : <Unread what="the seal" query={query} />}
    </Card>
  );
}
