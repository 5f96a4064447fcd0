import Link from "next/link";
import type { ReactNode } from "react";
import { load } from "@/app/_server/call";
import { Exact } from "@/components/ui/code";
import { Annotated, Fact, Facts } from "@/components/ui/facts";
import { Card } from "@/components/ui/page";
import { counted } from "@/components/ui/words";
import type { Comparison } from "@/lib/engine/learning/analysis";
import { describeAmount } from "@/lib/engine/learning/describe-pattern";
import { describeDomain } from "@/lib/engine/strategies/domains";
import type { AnalysisView } from "@/lib/features/learning/read-analysis";

const LABELS = { seconds: "Time", usd: "Cost", actions: "Actions" } as const;
const STANDINGS = { less: "less than usual", usual: "about as usual", more: "more than usual" } as const;

function Compared({ comparison, domain }: { comparison: Comparison; domain: string }): ReactNode {
  const { measure, value, compared, median = 0, standing } = comparison;
  if (value === undefined || standing === "unknown") return <span className="text-muted">Unknown</span>;
  const [own, past] = [
    describeAmount(measure, value),
    `${counted(compared, "earlier intent")} of ${describeDomain(domain)}`,
  ];
  if (standing === "too_little") return <Annotated note={`Too little to compare: ${past}.`}>{own}</Annotated>;
  return (
    <Annotated note={`The median of ${past} is ${describeAmount(measure, median)}.`}>
      {own}, {STANDINGS[standing]}
    </Annotated>
  );
}

function Factors({
  title,
  sentences,
  patterns,
}: {
  title: string;
  sentences: string[];
  patterns: AnalysisView["patterns"];
}): ReactNode {
  return (
    <div className="min-w-0 space-y-1.5 text-sm">
      <h3 className="font-medium">{title}</h3>
      {sentences.length + patterns.length === 0 ? (
        <p className="text-muted">Nothing in the record stands out.</p>
      ) : (
        <ul aria-label={title} className="list-disc space-y-1 pl-4">
          {sentences.map((sentence) => (
            <li key={sentence}>{sentence}</li>
          ))}
          {patterns.map(({ id, name, followed, isWarning }) => (
            <li key={id} className="wrap-anywhere">
              It {followed ? "followed" : "went against"} the {isWarning ? "warning" : "pattern"}{" "}
              <Link href={`/knowledge/${id}`} prefetch={false} className="link underline">
                <Exact text={name} />
              </Link>
              .
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

/** What helped and hindered an ended intent, and how it compares. It draws nothing for one that is still open. */
export async function IntentAnalysis({ intentId }: { intentId: string }): Promise<ReactNode> {
  const { analysis } = await load("getAnalysis", { id: intentId });
  if (!analysis) return null;
  const { helped, hindered, patterns, comparisons, domain, hasReports, isCutShort } = analysis;
  return (
    <Card title="Analysis">
      <div className="@container">
        <div className="grid gap-x-6 gap-y-4 @3xl:grid-cols-3">
          <Factors
            title="What helped"
            sentences={helped}
            patterns={patterns.filter(({ followed }) => followed)}
          />
          <Factors
            title="What hindered"
            sentences={hindered}
            patterns={patterns.filter(({ followed }) => !followed)}
          />
          <Facts>
            {comparisons.map((comparison) => (
              <Fact key={comparison.measure} label={LABELS[comparison.measure]}>
                <Compared comparison={comparison} domain={domain} />
              </Fact>
            ))}
          </Facts>
        </div>
      </div>
      {(hasReports || isCutShort) && (
        <p className="text-muted text-xs">
          {hasReports &&
            "Where the agent performed an action itself, whether that failed is as its client reported. "}
          {isCutShort && "The run is very long, so only its beginning was read."}
        </p>
      )}
    </Card>
  );
}
