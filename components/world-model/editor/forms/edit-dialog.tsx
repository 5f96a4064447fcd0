import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Outcome } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import type { FormValues } from "@/components/ui/form-values";

interface Props {
  icon: LucideIcon;
  title: string;
  description: string;
  submit: (values: FormValues) => Promise<Outcome<unknown>>;
  children: ReactNode;
}

/** One entry in the list of forms. */
export function EditDialog({ icon: Icon, ...props }: Props): ReactNode {
  return (
    <FormDialog
      {...props}
      confirm="Write it into the draft"
      trigger={
        <button
          type="button"
          className="hover:bg-hover flex min-h-10 w-full items-center gap-2.5 rounded-md px-2.5 text-left text-sm -outline-offset-2 sm:min-h-8"
        >
          <Icon className="text-muted size-4 shrink-0" aria-hidden />
          {props.title}…
        </button>
      }
    />
  );
}
