"use client";

import { Check, ChevronsUpDown, KeyRound, LogOut, Monitor, Moon, Sun } from "lucide-react";
import Link from "next/link";
import { DropdownMenu as Menu } from "radix-ui";
import { useState, type ReactNode } from "react";
import { Avatar } from "@/components/identity/avatar";
import { closeSession } from "@/components/identity/session";
import { applyTheme, THEMES, type Theme } from "./theme";

const ITEM =
  "flex h-10 cursor-pointer items-center gap-2.5 rounded px-2 text-sm outline-none data-highlighted:bg-hover md:h-8 [&_svg]:size-3.5 [&_svg]:text-muted";
const THEME_ICONS = {
  system: <Monitor aria-hidden />,
  light: <Sun aria-hidden />,
  dark: <Moon aria-hidden />,
};

export function AccountMenu({
  name,
  role,
  theme: stored,
}: {
  name: string;
  role: string;
  theme: Theme;
}): ReactNode {
  const [theme, setTheme] = useState(stored);

  function choose(chosen: Theme): void {
    applyTheme(chosen);
    setTheme(chosen);
  }

  return (
    <Menu.Root modal={false}>
      <Menu.Trigger className="hover:bg-hover flex min-w-0 items-center gap-2 rounded-md p-1.5 text-left">
        <span className="sr-only">Account menu:</span>
        <Avatar name={name} />
        <span className="min-w-0 grow max-md:sr-only">
          <span className="block truncate text-sm leading-4 font-medium">{name}</span>
          <span className="text-muted block text-xs capitalize">{role}</span>
        </span>
        <ChevronsUpDown className="text-muted size-3.5 shrink-0 max-md:hidden" aria-hidden />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Content
          align="start"
          sideOffset={6}
          collisionPadding={8}
          className="bg-surface z-50 w-52 rounded-lg border p-1 shadow-lg"
        >
          <Menu.Item asChild className={ITEM}>
            <Link href="/account">
              <KeyRound aria-hidden /> Password and tokens
            </Link>
          </Menu.Item>
          <Menu.Separator className="my-1 border-t" />
          <Menu.RadioGroup value={theme} aria-label="Theme">
            {THEMES.map((each) => (
              <Menu.RadioItem
                key={each}
                value={each}
                className={`${ITEM} capitalize`}
                onSelect={() => choose(each)}
              >
                {THEME_ICONS[each]} {each}
                <Menu.ItemIndicator className="ml-auto">
                  <Check aria-hidden />
                </Menu.ItemIndicator>
              </Menu.RadioItem>
            ))}
          </Menu.RadioGroup>
          <Menu.Separator className="my-1 border-t" />
          <Menu.Item className={ITEM} onSelect={() => void closeSession()}>
            <LogOut aria-hidden /> Sign out
          </Menu.Item>
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}
