import type { ReactNode } from "react";
import { Logo } from "@/components/ui/logo";

export default function EntryLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh max-w-[26rem] flex-col justify-center gap-6 px-4 pt-8 pb-24">
      <div className="text-center">
        <Logo />
      </div>
      {children}
      <p className="text-muted text-center text-xs">Keeps AI agents within what they were asked to do.</p>
    </main>
  );
}
