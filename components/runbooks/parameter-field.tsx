import type { ReactNode } from "react";
import { Choice, Input, Select } from "@/components/ui/field";
import type { RunbookView } from "@/lib/features/runbooks/read-runbooks";

type Parameter = RunbookView["parameters"][number];

const EXAMPLES: Partial<Record<Parameter["type"], string>> = { path: "/…", url: "https://…" };

const SPELLINGS = new Map(["URL", "CPU", "CA", "MiB", "SHA256"].map((word) => [word.toLowerCase(), word]));

interface Props {
  parameter: Parameter;
  value: string;
  onChange: (value: string) => void;
}

export function ParameterField({ parameter, value, onChange }: Props): ReactNode {
  const { name, type, description, optional, choices } = parameter;
  const words = name
    .split("_")
    .map((word) => SPELLINGS.get(word) ?? word)
    .join(" ");
  const label = words.charAt(0).toUpperCase() + words.slice(1);
  const shared = { label, name: `parameters.${name}`, hint: description };
  if (type === "boolean")
    return (
      <Choice
        {...shared}
        checked={value === "true"}
        onChange={({ target }) => onChange(String(target.checked))}
      />
    );
  if (type === "choice") {
    const none = parameter.default === undefined ? [{ value: "", label: optional ? "None" : "Choose…" }] : [];
    const options = [...none, ...choices.map((choice) => ({ value: choice, label: choice }))];
    return (
      <Select {...shared} options={options} value={value} onChange={({ target }) => onChange(target.value)} />
    );
  }
  return (
    <Input
      {...shared}
      autoComplete="off"
      spellCheck={false}
      inputMode={type === "integer" || type === "port" ? "numeric" : undefined}
      className={type === "string" ? undefined : "font-mono"}
      placeholder={parameter.default ?? (optional ? "Optional" : EXAMPLES[type])}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
