import { FileText, Lock, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { BadgeLook } from "@/components/ui/badge";
import { Code, Disclosure } from "@/components/ui/code";
import { Annotated, Fact, Facts, ListFact } from "@/components/ui/facts";
import { RelativeTime } from "@/components/ui/time";
import type { InvariantView } from "@/lib/features/world-model/invariant-view";
import { AttestDialog } from "./attest-dialog";
import { describeAudience, type AgentNames } from "./describe-audience";
import { RuleRow } from "./rule-row";

const UPKEEP: Record<InvariantView["upkeep"], BadgeLook> = {
  enforced: { label: "Enforced", tone: "good", icon: ShieldCheck },
  built_in: { label: "Upheld by Remit", tone: "accent", icon: Lock },
  attested: { label: "Not enforced", tone: "warn", icon: FileText },
};

function Attestation({ attestation }: Pick<InvariantView, "attestation">): ReactNode {
  if (!attestation) return "Nobody has attested that it holds.";
  const { state, byName, at, until } = attestation;
  return (
    <>
      Attested by <bdi>{byName}</bdi> <RelativeTime iso={at} />
      {state === "outdated" ? (
        <strong className="text-warn font-medium">, before its wording changed.</strong>
      ) : state === "lapsed" ? (
        <strong className="text-warn font-medium">
          . That lapsed <RelativeTime iso={until} />.
        </strong>
      ) : (
        <>
          . That lapses <RelativeTime iso={until} />.
        </>
      )}
    </>
  );
}

function Exception({
  exception,
  enforced,
}: {
  exception: InvariantView["exceptions"][number];
  enforced: boolean;
}): ReactNode {
  const { context, justification, authority, expires, expired, when } = exception;
  const notes = [
    authority ? `On the authority of ${authority}` : "No authority named",
    expires ? `${expired ? "Ended" : "Until"} ${expires}` : "No expiry",
    enforced && !when && "Lifts nothing, as it has no condition",
  ];
  return (
    <div className="border-line-strong border-l-2 pl-3">
      <Annotated note={notes.filter(Boolean).join(" · ")}>
        <span className="font-medium">{expired ? "Expired exception" : "Exception"}:</span> {context}
        {justification && <span className="text-muted"> — {justification}</span>}
      </Annotated>
    </div>
  );
}

export function InvariantRow({
  invariant,
  names,
  mayAttest,
}: {
  invariant: InvariantView;
  names: AgentNames;
  mayAttest: boolean;
}): ReactNode {
  const { id, description, upkeep, decision, when, rationale, evidenceRequired, exceptions, attestation } =
    invariant;
  const notes = [
    id,
    invariant.domain,
    decision && (decision === "deny" ? "Denies" : "Asks a person"),
    upkeep !== "built_in" && `For ${describeAudience(invariant.appliesTo, names)}`,
  ];
  return (
    <RuleRow
      look={UPKEEP[upkeep]}
      sentence={description}
      notes={notes}
      action={
        upkeep === "attested" &&
        mayAttest && <AttestDialog id={id} description={description} evidenceRequired={evidenceRequired} />
      }
    >
      {upkeep === "attested" && (
        <p className="text-muted text-xs">
          <Attestation attestation={attestation} />
        </p>
      )}
      {exceptions.map((exception, index) => (
        <Exception key={index} exception={exception} enforced={invariant.enforced} />
      ))}
      {(Boolean(when ?? rationale ?? attestation) || evidenceRequired.length > 0) && (
        <Disclosure summary="Details">
          <Facts>
            <Fact label="Why">{rationale}</Fact>
            <Fact label="Condition">{when && <Code>{when}</Code>}</Fact>
            <ListFact
              label="Lifted when"
              items={exceptions.flatMap((each, index) =>
                each.when && !each.expired ? [<Code key={index}>{each.when}</Code>] : [],
              )}
            />
            <ListFact label="Evidence required" items={evidenceRequired} />
            <ListFact
              label="Evidence given"
              items={(attestation?.evidence ?? []).map(({ requirement, document }, index) => (
                <Annotated key={index} note={requirement}>
                  {document}
                </Annotated>
              ))}
            />
          </Facts>
        </Disclosure>
      )}
    </RuleRow>
  );
}
