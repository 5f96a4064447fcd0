import type { Metadata } from "next";
import type { ReactNode } from "react";
import { call, requireViewer } from "@/app/_server/call";
import { readQuery, type PageProps } from "@/app/_server/query";
import { SignInRequest } from "@/components/connect/sign-in-request";
import { EntryCard } from "@/components/identity/entry-card";
import { Button, ButtonLink } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { can } from "@/lib/engine/access/permissions";

export const metadata: Metadata = { title: "Connect a terminal" };

export default async function ConnectPage(props: PageProps): Promise<ReactNode> {
  const { name, role } = await requireViewer();
  const { code } = await readQuery(props);
  const found = code === undefined ? undefined : await call("getSignIn", { code });

  if (found?.ok && found.value.agent && !can(role, "agent:register")) {
    return (
      <EntryCard
        title="You cannot connect agents"
        lead={`The ${role} role only reads. Ask an admin for another.`}
      >
        <ButtonLink href="/">Open the panel</ButtonLink>
      </EntryCard>
    );
  }
  if (found?.ok) return <SignInRequest signIn={found.value} viewerName={name} />;
  return (
    <EntryCard title="Connect a terminal" lead="Type the code that your terminal shows.">
      {found && <Notice tone="warn" role="alert" title={found.problem.detail} />}
      <form className="space-y-4">
        <Input label="Code" name="code" required autoComplete="off" className="font-mono uppercase" />
        <Button type="submit" variant="primary" className="w-full">
          Continue
        </Button>
      </form>
    </EntryCard>
  );
}
