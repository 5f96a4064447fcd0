import type { Constraint } from "../intent/constraint";
import type { CaptureRequest } from "./capture-request";

export function findLifted(request: CaptureRequest, existing: readonly Constraint[]): Constraint[] {
  void request;
  return existing.slice(0, 0);
}
