import NextForm from "next/form";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/field";

/** The choice goes into the address. `versions` are newest first. */
export function CompareForm({
  versions,
  from = versions[1],
  to = versions[0],
}: {
  versions: string[];
  from?: string;
  to?: string;
}): ReactNode {
  const options = versions.map((value, index) => ({
    value,
    label: index === 0 ? `${value} (in force)` : value,
  }));
  return (
    <NextForm
      key={`${from} ${to}`}
      action="/world-model/history"
      prefetch={false}
      className="[&_label]:text-muted flex items-end gap-2 [&_label]:mb-1 [&_label]:text-xs *:[div]:w-40"
    >
      <Select name="from" label="From version" options={options} defaultValue={from} />
      <Select name="to" label="To version" options={options} defaultValue={to} />
      <Button type="submit">Compare</Button>
    </NextForm>
  );
}
