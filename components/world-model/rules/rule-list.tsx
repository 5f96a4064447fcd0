import { Archive, KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/page";
import { describePermission } from "@/lib/engine/capture/describe";
import { describeAudience, type AgentNames } from "./describe-audience";
import type { Entry } from "./filter-rules";
import { InvariantRow } from "./invariant-row";
import { RuleRow } from "./rule-row";

const TITLES = { invariant: "Rules", grant: "Standing grants", deprecated: "Deprecated" } as const;

interface Reader {
  names: AgentNames;
  mayAttest: boolean;
}

function Row({ entry: { type, item }, ...reader }: Reader & { entry: Entry }): ReactNode {
  if (type === "invariant") return <InvariantRow invariant={item} {...reader} />;
  if (type === "grant") {
    return (
      <RuleRow
        look={item.expired ? { label: "Expired" } : { label: "Granted", tone: "accent", icon: KeyRound }}
        sentence={item.description}
        notes={[
          item.id,
          `For ${describeAudience(item.appliesTo, reader.names)}`,
          item.workspaces && `In ${item.workspaces.join(", ")}`,
          `${item.expired ? "Ended" : "Until"} ${item.expires}`,
        ]}
      >
        <p>{item.permissions.map(describePermission).join(" · ")}</p>
      </RuleRow>
    );
  }
  return (
    <RuleRow
      look={{ label: "Deprecated", icon: Archive }}
      sentence={item.description ?? item.id}
      notes={[item.id, item.replacedBy && `Replaced by ${item.replacedBy}`]}
    >
      {item.reason && <p>Why: {item.reason}</p>}
      {item.migration && <p>Instead: {item.migration}</p>}
    </RuleRow>
  );
}

export function RuleList({ entries, ...reader }: Reader & { entries: Entry[] }): ReactNode {
  return Object.entries(TITLES).map(([type, title]) => {
    const shown = entries.filter((entry) => entry.type === type);
    return (
      shown.length > 0 && (
        <Card key={type} title={title} flush>
          <ul className="divide-y">
            {shown.map((entry) => (
              <Row key={entry.item.id} entry={entry} {...reader} />
            ))}
          </ul>
        </Card>
      )
    );
  });
}
