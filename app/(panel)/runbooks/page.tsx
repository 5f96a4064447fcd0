import { Plus } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { readQuery, type PageProps } from "@/app/_server/query";
import { RunbookList } from "@/components/runbooks/runbook-list";
import { ButtonLink } from "@/components/ui/button";
import { Card, PageHeader } from "@/components/ui/page";
import { PAGE_SIZE, Pager } from "@/components/ui/pager";
import { can } from "@/lib/engine/access/permissions";

export const metadata: Metadata = { title: "Runbooks" };

export default async function RunbooksPage(props: PageProps): Promise<ReactNode> {
  const { role } = await requireViewer();
  const { cursor } = await readQuery(props);
  const { items, nextCursor } = await load("listRunbooks", { cursor, limit: PAGE_SIZE });
  return (
    <>
      <PageHeader
        title="Runbooks"
        lead="Plans that are written once, and run with the values that you give. They need no model."
        actions={
          can(role, "runbook:manage") && (
            <ButtonLink href="/runbooks/new">
              <Plus aria-hidden /> Add your own
            </ButtonLink>
          )
        }
      />
      <Card flush>
        <RunbookList runbooks={items} />
      </Card>
      <Pager path="/runbooks" query={{ cursor }} nextCursor={nextCursor} />
    </>
  );
}
