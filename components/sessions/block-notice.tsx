import Link from "next/link";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Code, Exact } from "@/components/ui/code";
import { Notice } from "@/components/ui/notice";
import { RelativeTime } from "@/components/ui/time";
import { can } from "@/lib/engine/access/permissions";
import type { SessionView } from "@/lib/features/gateway/session-view";
import type { Actor } from "@/lib/features/use-case/actor";
import { LiftBlock, RaiseBudget } from "./session-controls";

interface Props {
  session: SessionView;
  role: Actor["role"];
  /** Among others, it names its session. */
  named?: boolean;
}

function remedyFor({ session, role }: Props): ReactNode {
  const rule = session.block?.rule;
  if (rule === "loop.blocked") return can(role, "gateway:lift") && <LiftBlock session={session} />;
  if (rule === "price.unknown") {
    return (
      can(role, "world-model:draft") && (
        <ButtonLink href="/world-model/edit" size="small" className="text-ink">
          Add the price
        </ButtonLink>
      )
    );
  }
  const scope = rule === "budget.day" ? "day" : "session";
  const hasLimits = Object.keys(session.budgets[scope].limits).length > 0;
  return can(role, "gateway:raise") && hasLimits && <RaiseBudget session={session} scope={scope} />;
}

function happened({ of, rule }: NonNullable<SessionView["block"]>): string {
  if (of === "tool") return "had a tool call blocked in a loop";
  return rule === "loop.blocked" ? "was blocked in a loop" : "was blocked by a budget";
}

export function BlockNotice(props: Props): ReactNode {
  const { id, name, agentName, block } = props.session;
  if (!block) return null;
  const who = props.named ? (
    <Link href={`/sessions/${id}`} prefetch={false} className="wrap-anywhere underline underline-offset-2">
      <bdi>{agentName}</bdi> {name && <Code>{name}</Code>}
    </Link>
  ) : (
    "This session"
  );
  return (
    <Notice
      tone="bad"
      title={
        <>
          {who} {happened(block)} <RelativeTime iso={block.at} />
        </>
      }
      action={remedyFor(props)}
    >
      <span className="wrap-anywhere">
        <Exact text={block.message} />
      </span>
    </Notice>
  );
}
