import Link from "next/link";
import type { ReactNode } from "react";
import { withQuery } from "@/components/ui/address";

/** Remit's own rules have a dot in their name, which no id in the world model may have. */
export const isModelRule = (rule: string): boolean => /^[\w-]+$/.test(rule);

export const ruleAddress = (rule: string): string => withQuery("/world-model", { rule });

/** Leads from a verdict's reason to its rule. Nothing is drawn for one of Remit's own. */
export function RuleLink({ rule }: { rule: string }): ReactNode {
  if (!isModelRule(rule)) return null;
  return (
    <Link
      href={ruleAddress(rule)}
      prefetch={false}
      className="link text-muted relative text-xs whitespace-nowrap"
    >
      See {rule}
    </Link>
  );
}
