import { Lightbulb } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { call, load, requireViewer } from "@/app/_server/call";
import { oneOf, readQuery, type PageProps } from "@/app/_server/query";
import { ImportKnowledge } from "@/components/learning/import-knowledge";
import { LearnNow } from "@/components/learning/learn-now";
import { CONFIDENCE_NAMES, KIND_NAMES, STATUS_LOOKS } from "@/components/learning/looks";
import { PatternList } from "@/components/learning/pattern-list";
import { Exact } from "@/components/ui/code";
import { DownloadLinks } from "@/components/ui/download-links";
import { FilterBar } from "@/components/ui/filter-bar";
import { Notice } from "@/components/ui/notice";
import { Card, EmptyState, PageHeader } from "@/components/ui/page";
import { PAGE_SIZE, Pager } from "@/components/ui/pager";
import { RelativeTime } from "@/components/ui/time";
import { counted } from "@/components/ui/words";
import { can } from "@/lib/engine/access/permissions";
import { CONFIDENCES, PATTERN_KINDS, PATTERN_STATUSES } from "@/lib/engine/learning/statuses";
import { describeDomain } from "@/lib/engine/strategies/domains";

export const metadata: Metadata = { title: "Knowledge" };

const KINDS = PATTERN_KINDS.map((value) => ({ value, label: KIND_NAMES[value] }));
const STATUSES = PATTERN_STATUSES.map((value) => ({ value, label: STATUS_LOOKS[value].label }));
const STATUS_FILTER = { name: "status", label: "Status", options: STATUSES, unset: "Current" };
const LEVELS = CONFIDENCES.map((value) => ({ value, label: CONFIDENCE_NAMES[value] }));
const SHARES = [50, 75, 90].map((percent) => ({
  value: String(percent / 100),
  label: `${percent}% or more`,
}));
const DAYS = [7, 30, 90].map((days) => ({ value: String(days), label: `In ${days} days` }));
const SORTS = [
  { value: "effectiveness", label: "Most effective" },
  { value: "use", label: "Most used" },
] as const;
const EXPORTS = [
  { label: "What is approved", href: "/api/v1/knowledge/export" },
  { label: "With the unapproved", href: "/api/v1/knowledge/export?unapproved=true" },
];

export default async function KnowledgePage(props: PageProps): Promise<ReactNode> {
  const { role } = await requireViewer("knowledge:inspect");
  const { text, domain, minEffectiveness, days, cursor, ...query } = await readQuery(props);
  const filters = {
    text,
    domain,
    kind: oneOf(PATTERN_KINDS, query.kind),
    status: oneOf(PATTERN_STATUSES, query.status),
    confidence: oneOf(CONFIDENCES, query.confidence),
    minEffectiveness,
    days,
    sort: SORTS.find(({ value }) => value === query.sort)?.value,
  };
  const { domains, learners, optimiseEvery } = await load("getLearning", {});
  // What was typed may be too long, which is no reason to lose the page.
  const found = await call("searchPatterns", { ...filters, cursor, limit: PAGE_SIZE });
  const { items, nextCursor } = found.ok ? found.value : { items: [], nextCursor: null };
  const isFiltered = Object.values(filters).some(Boolean);
  // Dismissed patterns may still exist, and only their status leads to them.
  const hasNothing = items.length === 0 && !isFiltered;
  const lastLook = domains
    .flatMap(({ at }) => at ?? [])
    .sort()
    .at(-1);

  return (
    <>
      <PageHeader
        title="Knowledge"
        lead="Ways of working that went with success or failure. Agents read only what a manager has validated."
        actions={
          can(role, "knowledge:write") && (
            <>
              <ImportKnowledge />
              <LearnNow />
            </>
          )
        }
      />
      {learners.map(
        ({ name, faults: [fault] }) =>
          fault && (
            <Notice
              key={name}
              tone="warn"
              title={`The learning strategy ${name} had a fault on ${describeDomain(fault.domain)}.`}
            >
              <span className="wrap-anywhere">
                <Exact text={fault.cause} />
              </span>
            </Notice>
          ),
      )}
      <FilterBar
        filters={
          hasNothing
            ? [STATUS_FILTER]
            : [
                { name: "text", label: "Search", placeholder: "Words" },
                {
                  name: "domain",
                  label: "Domain",
                  options: domains.map((each) => ({
                    value: each.domain,
                    label: describeDomain(each.domain),
                  })),
                },
                { name: "kind", label: "Kind", options: KINDS },
                STATUS_FILTER,
                { name: "confidence", label: "Confidence", options: LEVELS },
                { name: "minEffectiveness", label: "Effectiveness", options: SHARES },
                { name: "days", label: "Seen", options: DAYS },
                { name: "sort", label: "Order", options: SORTS, unset: "Newest" },
              ]
        }
        values={filters}
      />
      {!found.ok && <Notice tone="bad" role="alert" title={found.problem.detail} />}
      <Card flush>
        {items.length > 0 ? (
          <PatternList patterns={items} />
        ) : isFiltered ? (
          <EmptyState icon={Lightbulb} title="No patterns match" />
        ) : (
          <EmptyState icon={Lightbulb} title="No patterns yet">
            Remit learns from intents that have checks or a rating. A pattern needs at least three of them,
            and others that went differently without it.
          </EmptyState>
        )}
      </Card>
      <Pager
        path="/knowledge"
        query={{ ...filters, cursor }}
        nextCursor={nextCursor}
        ranked={(filters.sort ?? "recent") !== "recent"}
      />
      <div className="text-muted flex flex-wrap items-center justify-between gap-x-6 gap-y-2 text-sm">
        <p>
          {lastLook && (
            <>
              Remit last looked <RelativeTime iso={lastLook} />, and has read{" "}
              {counted(
                domains.reduce((sum, { intents }) => sum + intents, 0),
                "intent",
              )}
              .{" "}
            </>
          )}
          The optimiser runs{" "}
          {optimiseEvery > 0 ? `every ${counted(optimiseEvery, "intent")} of a domain` : "only on demand"}.
          {learners.length > 0 && ` Custom strategies: ${learners.map(({ name }) => name).join(", ")}.`}
        </p>
        <DownloadLinks label="Export" formats={EXPORTS} />
      </div>
    </>
  );
}
