import type { Metadata } from "next";
import type { ReactNode } from "react";
import { load } from "@/app/_server/call";
import { CreateToken, PasswordForm } from "@/components/identity/account-forms";
import { CredentialList } from "@/components/identity/credential-list";
import { Card, PageHeader } from "@/components/ui/page";

export const metadata: Metadata = { title: "Your account" };

export default async function AccountPage(): Promise<ReactNode> {
  const { name, email, role, hasPassword = false, tokens = [] } = await load("getAccount", {});
  return (
    <>
      <PageHeader title="Your account" lead={`${name}, signed in as ${email}, with the ${role} role.`} />
      <div className="grid items-start gap-5 lg:grid-cols-2">
        <Card title="Password">
          <PasswordForm email={email} hasPassword={hasPassword} />
        </Card>
        <Card title="API tokens" aside={<CreateToken />} flush>
          <CredentialList credentials={tokens} noun="token" mayRevoke />
        </Card>
      </div>
    </>
  );
}
