import type { ReactNode } from "react";
import { Select, type Option } from "@/components/ui/field";
import type { FormValues } from "@/components/ui/form-values";
import type { Audience } from "@/lib/engine/world-model/schema/parts";
import type { Directory } from "./form-context";

const choice = (audience: Audience, label: string): Option => ({ value: JSON.stringify(audience), label });

export function AudienceField({ agents, teams, profiles }: Directory & { profiles: string[] }): ReactNode {
  const options = [
    { value: "", label: "Every agent" },
    ...teams.map((name) => choice({ teams: [name] }, `Team ${name}`)),
    ...profiles.map((name) => choice({ profiles: [name] }, `Profile ${name}`)),
    ...agents.map(({ value, label }) => choice({ agents: [value] }, `Only ${label}`)),
  ];
  return <Select name="audience" label="Applies to" options={options} />;
}

export function readAudience({ optional }: FormValues): Audience | undefined {
  const chosen = optional("audience");
  return chosen === undefined ? undefined : (JSON.parse(chosen) as Audience);
}
