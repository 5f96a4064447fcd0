import type { ReactNode } from "react";
import { load } from "@/app/_server/call";
import { VerifyCard } from "@/components/audit/verify-card";
import { ExportList } from "@/components/exports/export-list";
import { eventHref, ExceptionList } from "@/components/overview/exception-list";
import { Answer, Nothing, To } from "@/components/overview/parts";
import { atLeast, lastDays } from "@/components/overview/words";
import { withQuery } from "@/components/ui/address";
import { Card, SeeAll } from "@/components/ui/page";
import { counted, formatCount } from "@/components/ui/words";
import type { OutputOf } from "@/lib/features/use-cases";

const EXPORTS_SHOWN = 3;

/** Claims no more than was verified. */
function Integrity({ firstSeq, lastSeq, fault }: OutputOf<"checkLatestEvents">): ReactNode {
  if (fault)
    return (
      <strong className="text-bad font-medium">
        The record is not intact: it fails at <To href={eventHref(fault.seq)}>event #{fault.seq}</To>.
      </strong>
    );
  return firstSeq === 1 ? (
    <>
      The record is intact: <To href="/audit">all {counted(lastSeq, "event")}</To> verify.
    </>
  ) : (
    <>
      The latest {formatCount(lastSeq - firstSeq + 1)} of <To href="/audit">{counted(lastSeq, "event")}</To>{" "}
      are intact.
    </>
  );
}

export async function AuditorView({ days }: { days: number }): Promise<ReactNode> {
  const [log, exceptions, exports] = await Promise.all([
    load("checkLatestEvents", {}),
    load("listExceptions", { days }),
    load("listExports", { limit: EXPORTS_SHOWN }),
  ]);
  const { total, complete, from } = exceptions;
  const exportHref = withQuery("/audit/exports", { from: from.slice(0, 10), timeZone: "UTC" });
  const caveats = [
    log.fault?.cause ??
      (log.firstSeq > 1 && "The earlier events were not checked now. Verify checks them all."),
    !complete && "This period has more events than this page reads. An export lists every exception.",
  ];
  return (
    <>
      <Answer more={caveats.filter(Boolean).join(" ")}>
        <Integrity {...log} />{" "}
        {total > 0 ? (
          <>
            There {total === 1 ? "is" : "are"}{" "}
            <To href="#exceptions">{atLeast(total, "exception", !complete)}</To> in {lastDays(days)}.
          </>
        ) : complete ? (
          `There is no exception in ${lastDays(days)}.`
        ) : (
          "The latest events show no exception."
        )}
      </Answer>
      <VerifyCard />
      <div id="exceptions">
        <Card title="Exceptions" aside={<SeeAll href={exportHref}>Export this period</SeeAll>} flush>
          {total > 0 ? (
            <ExceptionList {...exceptions} />
          ) : (
            <Nothing>Self-approvals, expired approvals, shadow mode and the like appear here.</Nothing>
          )}
        </Card>
      </div>
      {exports.items.length > 0 && (
        <Card title="Latest exports" aside={<SeeAll href="/audit/exports">All exports</SeeAll>} flush>
          <ExportList exports={exports.items} />
        </Card>
      )}
    </>
  );
}
