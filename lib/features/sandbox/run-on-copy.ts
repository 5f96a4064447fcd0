import type { Outcome } from "../../platform/workspace/workspace-host";
import type { Transaction } from "../../platform/writer/transaction";
import type { Run } from "../execution/run-action";
import type { Services } from "../services";

/** `record` is called in the commit that records the result. */
export function runOnCopy(
  _services: Services,
  _run: Run,
): Promise<{ outcome: Outcome; record: (tx: Transaction) => Promise<void> }> {
  return Promise.reject(new Error("Copies cannot be made yet."));
}
