import type { Check } from "../../engine/intent/check";
import { redactValue } from "../../platform/redaction/redact";
import { invalidField } from "../use-case/parse-input";

/** Checks are shown and logged. Redacting one would change what it tests, so it is refused instead. */
export function assertNoSecrets(field: string, checks: readonly Check[] = []): void {
  const index = checks.findIndex((check) => JSON.stringify(redactValue(check)) !== JSON.stringify(check));
  if (index >= 0) throw invalidField(`${field}.${index}`, "seems to hold a secret, which a check must not");
}
