import type { Place } from "../effects/effect";
import type { IntentSource, StructuredIntent } from "../intent/structured-intent";
import { clip } from "./prose";
import { ratePermissions } from "./rate-permissions";

export interface CaptureRequest {
  rawInput: string;
  source: IntentSource;
  place: Place;
}

export function captureRequest({ rawInput, place }: CaptureRequest): StructuredIntent {
  const { level, reasons } = ratePermissions([], place);
  return {
    what: clip(rawInput.trim()),
    why: "No reason was given.",
    scope: ["."],
    constraints: [],
    permissions: [],
    expectedBehavior: [],
    deliverables: [],
    riskLevel: level,
    riskReasons: reasons,
  };
}
