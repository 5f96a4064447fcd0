import { Pencil } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/call";
import { ButtonLink } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page";
import { segmentClasses, Segmented } from "@/components/ui/segmented";
import { can } from "@/lib/engine/access/permissions";
import { ScanWarning } from "./scan-warning";

const TABS = [
  { label: "Rules", href: "/world-model", permission: "world-model:read" },
  { label: "Document", href: "/world-model/document", permission: "world-model:read" },
  { label: "Changes", href: "/world-model/changes", permission: "world-model:read" },
  { label: "History", href: "/world-model/history", permission: "world-model:read" },
  { label: "Health", href: "/world-model/health", permission: "world-model:review" },
] as const;

export async function SectionHeader({
  tab,
  lead,
}: {
  tab: (typeof TABS)[number]["label"];
  lead: string;
}): Promise<ReactNode> {
  const { role } = await requireViewer();
  return (
    <>
      <PageHeader
        title="World model"
        lead={lead}
        actions={
          can(role, "world-model:draft") && (
            <ButtonLink href="/world-model/edit" variant="primary">
              <Pencil aria-hidden /> Change the rules
            </ButtonLink>
          )
        }
      />
      <ScanWarning />
      <Segmented label="Section">
        {TABS.filter(({ permission }) => can(role, permission)).map(({ label, href }) => (
          <Link
            key={href}
            href={href}
            prefetch={false}
            aria-current={label === tab ? "page" : undefined}
            className={segmentClasses(label === tab)}
          >
            {label}
          </Link>
        ))}
      </Segmented>
    </>
  );
}
