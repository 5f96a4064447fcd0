import { Plus, SearchX } from "lucide-react";
import type { Metadata } from "next";
import Link from "next/link";
import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { loadDomains } from "@/app/_server/domains";
import { oneOf, readQuery, type PageProps } from "@/app/_server/query";
import { domainOptions } from "@/components/strategies/domain-options";
import { Introduction } from "@/components/strategies/introduction";
import { STRATEGY_LOOKS } from "@/components/strategies/looks";
import { StrategyList } from "@/components/strategies/strategy-list";
import { withQuery } from "@/components/ui/address";
import { ButtonLink } from "@/components/ui/button";
import { FilterBar, type Filter } from "@/components/ui/filter-bar";
import { optionsOf } from "@/components/ui/options";
import { Card, EmptyState, PageHeader } from "@/components/ui/page";
import { PAGE_SIZE, Pager } from "@/components/ui/pager";
import { PERIODS } from "@/components/ui/period-links";
import { segmentClasses, Segmented } from "@/components/ui/segmented";
import { counted, inPercent } from "@/components/ui/words";
import { can } from "@/lib/engine/access/permissions";
import { LIMITS } from "@/lib/engine/limits";
import { STRATEGY_STATUSES } from "@/lib/engine/strategies/statuses";
import { LiveRollouts, PastRollouts } from "./rollout-cards";

export const metadata: Metadata = { title: "Strategies" };

const SORTS = { recent: "Newest", effectiveness: "Most successful", use: "Most used" } as const;
const RATES = ["0.5", "0.7", "0.8", "0.9"];

const filtersFor = (domains: string[]): Filter[] => [
  { name: "text", label: "Search", placeholder: "Any words" },
  { name: "domain", label: "Domain", options: domainOptions(domains) },
  { name: "status", label: "Status", options: optionsOf(STRATEGY_LOOKS) },
  {
    name: "minEffectiveness",
    label: "Succeeded",
    options: RATES.map((value) => ({ value, label: `${inPercent(Number(value))} or more` })),
  },
  {
    name: "days",
    label: "Written or used",
    options: PERIODS.map((value) => ({ value, label: `Within ${counted(Number(value), "day")}` })),
  },
];

export default async function StrategiesPage(props: PageProps): Promise<ReactNode> {
  const mayWrite = can((await requireViewer()).role, "strategy:write");
  const query = await readQuery(props);
  const filters = {
    text: query.text?.slice(0, LIMITS.nameChars),
    domain: query.domain,
    status: oneOf(STRATEGY_STATUSES, query.status),
    minEffectiveness: oneOf(RATES, query.minEffectiveness),
    days: oneOf(PERIODS, query.days),
  };
  const [sort, cursor] = [oneOf(["recent", "effectiveness", "use"], query.sort), query.cursor];
  const { items, nextCursor } = await load("listStrategies", { ...filters, sort, cursor, limit: PAGE_SIZE });
  const isSearching = [...Object.values(filters), sort, cursor].some(Boolean);
  const isNew = items.length === 0 && !isSearching;

  const order = (
    <Segmented label="Order">
      {Object.entries(SORTS).map(([value, label]) => (
        <Link
          key={value}
          href={withQuery("/strategies", { ...filters, sort: value })}
          prefetch={false}
          aria-current={value === (sort ?? "recent") ? "true" : undefined}
          className={segmentClasses(value === (sort ?? "recent"))}
        >
          {label}
        </Link>
      ))}
    </Segmented>
  );
  return (
    <>
      <PageHeader
        back={isSearching ? { href: "/strategies", label: "Strategies and rollouts" } : undefined}
        title="Strategies"
        lead="Advice on how to work that agents get with their tasks, and the tests of whether it helps."
        actions={
          mayWrite &&
          !isNew && (
            <ButtonLink href="/strategies/new" variant="primary">
              <Plus aria-hidden /> New strategy
            </ButtonLink>
          )
        }
      />
      {isNew ? (
        <Introduction mayWrite={mayWrite} />
      ) : (
        <>
          {!isSearching && <LiveRollouts />}
          <Card title={isSearching ? "Matching strategies" : "All strategies"} aside={order} flush>
            <div className="border-b px-4 py-3">
              <FilterBar
                values={filters}
                kept={{ sort }}
                filters={filtersFor(await loadDomains(filters.domain))}
              />
            </div>
            {items.length > 0 ? (
              <StrategyList strategies={items} />
            ) : (
              <EmptyState icon={SearchX} title="No strategy matches these filters" />
            )}
          </Card>
          <Pager
            path="/strategies"
            query={{ ...filters, sort, cursor }}
            nextCursor={nextCursor}
            ranked={sort === "use" || sort === "effectiveness"}
          />
          {!isSearching && <PastRollouts />}
        </>
      )}
    </>
  );
}
