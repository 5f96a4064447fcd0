import { SearchX } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { loadAgents } from "@/app/_server/directory";
import { oneOf, readQuery, type PageProps } from "@/app/_server/query";
import { LinksCard } from "@/components/links/links-card";
import { withQuery } from "@/components/ui/address";
import { ButtonLink } from "@/components/ui/button";
import { FilterBar } from "@/components/ui/filter-bar";
import { Notice } from "@/components/ui/notice";
import { optionsOf } from "@/components/ui/options";
import { Card, EmptyState } from "@/components/ui/page";
import { PAGE_SIZE } from "@/components/ui/pager";
import { counted, formatCount } from "@/components/ui/words";
import { filterRules, RULE_KINDS, type RuleKind } from "@/components/world-model/rules/filter-rules";
import { RuleList } from "@/components/world-model/rules/rule-list";
import { can } from "@/lib/engine/access/permissions";
import { PastRule } from "./past-rule";
import { SectionHeader } from "./section-header";

export const metadata: Metadata = { title: "World model" };

export default async function RulesPage(props: PageProps): Promise<ReactNode> {
  const [{ role }, query, outline, agents, waiting] = await Promise.all([
    requireViewer(),
    readQuery(props),
    load("getOutline", {}),
    loadAgents(),
    load("listChanges", { status: "pending", limit: 1 }),
  ]);
  const names = new Map(agents.map(({ id, name }) => [id, name]));
  if (query.rule && query.version && query.version !== outline.version)
    return <PastRule id={query.rule} version={query.version} outline={outline} names={names} />;

  const filters = {
    q: query.q,
    kind: oneOf(Object.keys(RULE_KINDS) as RuleKind[], query.kind),
    rule: query.rule,
  };
  const entries = filterRules(outline, filters);
  const pages = Math.ceil(entries.length / PAGE_SIZE);
  const page = Math.max(1, Math.min(pages, Math.trunc(Number(query.page)) || 1));
  const enforced = outline.invariants.filter((invariant) => invariant.enforced).length;

  return (
    <>
      <SectionHeader
        tab="Rules"
        lead={`Version ${outline.version} is in force, with ${counted(outline.invariants.length, "rule")}. Remit checks every action against the ${formatCount(enforced)} marked Enforced.`}
      />
      {waiting.items.length > 0 && (
        <Notice
          tone="accent"
          title={waiting.nextCursor ? "Changes are waiting for approval" : "A change is waiting for approval"}
          action={
            <ButtonLink href="/world-model/changes?status=pending" size="small" className="text-ink">
              See what waits
            </ButtonLink>
          }
        />
      )}
      <FilterBar
        values={filters}
        filters={[
          { name: "q", label: "Search", placeholder: "Text or path" },
          { name: "kind", label: "Kind", options: optionsOf(RULE_KINDS) },
          { name: "rule", label: "Id", placeholder: "Any" },
        ]}
      />
      {entries.length === 0 && (
        <Card flush>
          <EmptyState
            icon={SearchX}
            title={
              Object.values(filters).some(Boolean)
                ? "No rule matches these filters"
                : "This version has no rules"
            }
          >
            {filters.rule && "It may have been in an earlier version, or only in a draft."}
          </EmptyState>
        </Card>
      )}
      <RuleList
        entries={entries.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)}
        names={names}
        mayAttest={can(role, "world-model:decide")}
      />
      {filters.rule && entries[0] && <LinksCard kind="rule" id={entries[0].item.id} />}
      {pages > 1 && (
        <nav aria-label="Pages" className="flex items-center gap-2">
          <p className="text-muted mr-auto text-sm">
            Page {page} of {pages}, {formatCount(entries.length)} in all
          </p>
          {page > 1 && (
            <ButtonLink href={withQuery("/world-model", { ...filters, page: page - 1 })}>Previous</ButtonLink>
          )}
          {page < pages && (
            <ButtonLink href={withQuery("/world-model", { ...filters, page: page + 1 })}>Next</ButtonLink>
          )}
        </nav>
      )}
    </>
  );
}
