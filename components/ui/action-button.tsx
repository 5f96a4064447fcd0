"use client";

import type { ComponentProps, ReactNode } from "react";
import { Form, FormProblem, Submit, type Outcome } from "@/components/ui/form";

/** A small button for something that needs no confirmation. A refusal is shown beside it. */
export function ActionButton({
  act,
  ...props
}: { act: () => Promise<Outcome<unknown>> } & ComponentProps<typeof Submit>): ReactNode {
  return (
    <Form submit={act} className="flex max-w-sm flex-wrap items-center gap-2">
      <Submit size="small" {...props} />
      <FormProblem />
    </Form>
  );
}
