import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { findViewer } from "@/app/_server/call";
import { readQuery, type PageProps } from "@/app/_server/query";
import { EntryCard } from "@/components/identity/entry-card";
import { returnPath } from "@/components/identity/return-path";
import { SignInForm } from "@/components/identity/sign-in-form";
import { Notice } from "@/components/ui/notice";
import { getBridge } from "@/lib/interfaces/panel/bridge";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage(props: PageProps): Promise<ReactNode> {
  const next = returnPath((await readQuery(props)).next);
  if (await findViewer()) redirect(next);
  return (
    <EntryCard title="Sign in">
      {(await getBridge().needsFirstAdmin()) && (
        <Notice tone="accent" title="Nobody has an account yet">
          Create the first admin with the one-time link that the server printed when it started. Restarting it
          prints a new one.
        </Notice>
      )}
      <SignInForm next={next} />
    </EntryCard>
  );
}
