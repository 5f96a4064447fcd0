import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";

export function NoMailServer(): ReactNode {
  return (
    <Notice tone="warn" title="No mail server is set up">
      Set REMIT_SMTP_URL and REMIT_SMTP_FROM, and restart Remit.
    </Notice>
  );
}
