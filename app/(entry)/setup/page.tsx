import type { Metadata } from "next";
import type { ReactNode } from "react";
import { readQuery, type PageProps } from "@/app/_server/query";
import { EntryCard } from "@/components/identity/entry-card";
import { SetupForm } from "@/components/identity/setup-form";
import { ButtonLink } from "@/components/ui/button";
import { getBridge } from "@/lib/interfaces/panel/bridge";

export const metadata: Metadata = { title: "Create the first admin" };

export default async function SetupPage(props: PageProps): Promise<ReactNode> {
  const { token = "" } = await readQuery(props);
  const bridge = getBridge();
  if (await bridge.isUsableSetupLink(token)) {
    return (
      <EntryCard title="Create the first admin" lead="This account adds everyone else, and registers agents.">
        <SetupForm token={token} />
      </EntryCard>
    );
  }
  const lead = (await bridge.needsFirstAdmin())
    ? "Use the link that the server printed at its latest start, or restart it for a new one."
    : "The first admin has already been created.";
  return (
    <EntryCard title="This link no longer works" lead={lead}>
      <ButtonLink href="/sign-in" className="w-full">
        Go to sign-in
      </ButtonLink>
    </EntryCard>
  );
}
