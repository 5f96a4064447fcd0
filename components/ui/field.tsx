"use client";

import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { useId, type ComponentProps, type ReactNode } from "react";
import { useFault } from "./form";

/** 16 px on a phone, where Safari zooms in on anything smaller. */
const CONTROL =
  "block w-full rounded-md border border-line-strong bg-surface px-2.5 text-[16px] shadow-xs placeholder:text-muted/80 focus-visible:-outline-offset-1 disabled:bg-sunken disabled:text-muted aria-invalid:border-bad sm:text-base";
const ONE_LINE = "h-10 sm:h-8";

interface Labelled {
  label: string;
  hint?: ReactNode;
}

interface Wiring {
  id: string;
  "aria-invalid": boolean;
  "aria-describedby": string;
}

function Field({
  label,
  hint,
  name,
  control,
}: Labelled & { name?: string; control: (wiring: Wiring) => ReactNode }): ReactNode {
  const id = useId();
  const fault = useFault(name);
  return (
    <div className="min-w-0">
      <label htmlFor={id} className="mb-1.5 block text-sm font-medium">
        {label}
      </label>
      {control({ id, "aria-invalid": fault !== undefined, "aria-describedby": `${id}-help` })}
      <div id={`${id}-help`} className="text-xs">
        {fault && (
          <p role="alert" className="text-bad mt-1.5 font-medium">
            {fault}
          </p>
        )}
        {hint && <p className="text-muted mt-1.5">{hint}</p>}
      </div>
    </div>
  );
}

export function Input({ label, hint, className, ...props }: Labelled & ComponentProps<"input">): ReactNode {
  const control = (wiring: Wiring): ReactNode => (
    <input className={clsx(CONTROL, ONE_LINE, className)} {...wiring} {...props} />
  );
  return <Field label={label} hint={hint} name={props.name} control={control} />;
}

export function Textarea({
  label,
  hint,
  className,
  ...props
}: Labelled & ComponentProps<"textarea">): ReactNode {
  const control = (wiring: Wiring): ReactNode => (
    <textarea rows={2} className={clsx(CONTROL, "py-1.5", className)} {...wiring} {...props} />
  );
  return <Field label={label} hint={hint} name={props.name} control={control} />;
}

export interface Option {
  value: string;
  label: string;
}

export function Select({
  label,
  hint,
  options,
  ...props
}: Labelled & { options: readonly Option[] } & ComponentProps<"select">): ReactNode {
  const control = (wiring: Wiring): ReactNode => (
    <div className="relative">
      <select className={clsx(CONTROL, ONE_LINE, "appearance-none truncate pr-8")} {...wiring} {...props}>
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      <ChevronDown
        className="text-muted pointer-events-none absolute top-1/2 right-2.5 size-3.5 -translate-y-1/2"
        aria-hidden
      />
    </div>
  );
  return <Field label={label} hint={hint} name={props.name} control={control} />;
}

/** A checkbox or a radio button. */
export function Choice({
  label,
  hint,
  type = "checkbox",
  ...props
}: Labelled & ComponentProps<"input">): ReactNode {
  const id = useId();
  return (
    <div className="flex gap-2.5 text-sm">
      <input
        id={id}
        type={type}
        aria-describedby={hint ? `${id}-help` : undefined}
        className="mt-0.5 size-4 shrink-0"
        {...props}
      />
      <div className="min-w-0">
        <label htmlFor={id} className="block">
          {label}
        </label>
        {hint && (
          <p id={`${id}-help`} className="text-muted text-xs">
            {hint}
          </p>
        )}
      </div>
    </div>
  );
}

export function ChoiceGroup({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <fieldset className="min-w-0 space-y-2">
      <legend className="text-sm font-medium">{label}</legend>
      {children}
    </fieldset>
  );
}
