"use client";

import clsx from "clsx";
import {
  Activity,
  Bell,
  BookOpen,
  Bot,
  FolderCheck,
  Inbox,
  LayoutGrid,
  MessagesSquare,
  Plug,
  Scale,
  ScrollText,
  Target,
  User,
  UsersRound,
  Waypoints,
  WifiOff,
  Workflow,
  type LucideIcon,
} from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useInbox, type Inbox as InboxData } from "@/components/approvals/use-inbox";
import type { Section } from "./sections";
import { useTabCount } from "./use-tab-count";

const ICONS: Record<Section["href"], LucideIcon> = {
  "/": LayoutGrid,
  "/approvals": Inbox,
  "/intents": Target,
  "/plans": Workflow,
  "/runbooks": BookOpen,
  "/runs": Waypoints,
  "/anomalies": Activity,
  "/sessions": MessagesSquare,
  "/agents": Bot,
  "/mcp-servers": Plug,
  "/world-model": Scale,
  "/workspaces": FolderCheck,
  "/teams": UsersRound,
  "/people": User,
  "/notifications": Bell,
  "/audit": ScrollText,
};

/** On a phone the bar holds more than fits, and scrolls. */
function bringIntoView(link: HTMLElement | null): void {
  link?.parentElement?.scrollTo({ left: link.offsetLeft - (innerWidth - link.offsetWidth) / 2 });
}

/** A column on a wide screen, and a bar under the thumb on a phone. */
export function Navigation({ sections, waiting }: { sections: Section[]; waiting: number }): ReactNode {
  const path = usePathname();
  const initial: InboxData = { items: [], total: waiting };
  const { total, unreachable } = useInbox(initial, 1, { inBackground: true });
  useTabCount(total);

  return (
    <>
      <nav
        aria-label="Main"
        className="bg-surface fixed inset-x-0 bottom-0 z-30 flex h-14 border-t max-md:overflow-x-auto md:static md:h-auto md:grow md:flex-col md:gap-px md:border-0 md:bg-transparent"
      >
        {sections.map(({ href, label }) => {
          const Icon = ICONS[href];
          const current =
            `${path}/`.replace(/^\/rollbacks\//, "/intents/").startsWith(`${href}/`) || path === href;
          return (
            <Link
              key={href}
              href={href}
              ref={current ? bringIntoView : undefined}
              aria-current={current ? "page" : undefined}
              className={clsx(
                "relative flex min-w-18 flex-1 flex-col items-center justify-center gap-0.5 text-[11px] font-medium -outline-offset-2 md:h-8 md:flex-none md:flex-row md:justify-start md:gap-2.5 md:rounded-md md:px-2 md:text-sm",
                current
                  ? "max-md:text-accent md:bg-line/70 max-md:shadow-[inset_0_2px]"
                  : "text-muted hover:text-ink md:hover:bg-hover",
              )}
            >
              <Icon className="size-4.5 md:size-4" aria-hidden />
              {label}
              {href === "/approvals" && total > 0 && (
                <span className="bg-accent-solid text-on-solid absolute top-1 left-1/2 ml-1.5 min-w-4.5 rounded-full px-1 text-center text-[11px] leading-4.5 tabular-nums md:static md:ml-auto">
                  {total > 99 ? "99+" : total}
                  <span className="sr-only"> waiting</span>
                </span>
              )}
            </Link>
          );
        })}
      </nav>
      {unreachable && (
        <p
          role="status"
          className="bg-warn-soft text-warn flex items-center gap-2 rounded-md px-2 py-1.5 text-xs font-medium"
        >
          <WifiOff className="size-3.5 shrink-0" aria-hidden /> Remit is not answering
        </p>
      )}
    </>
  );
}
