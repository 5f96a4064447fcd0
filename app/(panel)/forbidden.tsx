import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/page";

export default function Forbidden(): ReactNode {
  return (
    <EmptyState
      as="h1"
      icon={Lock}
      title="Not permitted"
      action={<ButtonLink href="/">Go to the overview</ButtonLink>}
    >
      Your role does not include this page. An admin can change it.
    </EmptyState>
  );
}
