import { LoaderCircle, Radio, WifiOff } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type BadgeLook } from "@/components/ui/badge";
import type { Connection } from "./follow-stream";

const CONNECTIONS: Record<Connection, BadgeLook> = {
  connecting: { label: "Connecting", icon: LoaderCircle },
  live: { label: "Live", tone: "good", icon: Radio },
  reconnecting: { label: "Reconnecting", tone: "warn", icon: WifiOff },
};

export function ConnectionBadge({ connection }: { connection: Connection | undefined }): ReactNode {
  return (
    <span role="status" className="mr-auto flex">
      {connection && <Badge {...CONNECTIONS[connection]} />}
    </span>
  );
}
