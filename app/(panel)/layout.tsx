import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/call";

export default async function PanelLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  await requireViewer();
  return <main>{children}</main>;
}
