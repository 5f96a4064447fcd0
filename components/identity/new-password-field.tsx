import type { ReactNode } from "react";
import { Input } from "@/components/ui/field";
import { LIMITS } from "@/lib/engine/limits";

export function NewPasswordField({ label = "Password" }: { label?: string }): ReactNode {
  return (
    <Input
      label={label}
      name="password"
      type="password"
      autoComplete="new-password"
      required
      hint={`At least ${LIMITS.passwordMinChars} characters.`}
    />
  );
}
