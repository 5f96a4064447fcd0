import { Thread } from "../thread";
import type { Checkpoints } from "./checkpoints";
import type { StoreSettings } from "./keeper";
import type { Request } from "./worker";

const thread = new Thread<Request>({
  title: "the store's thread",
  source: "lib/platform/checkpoints/worker.ts",
  bundle: "checkpoint-worker.js",
});

/** The store, worked by another thread, so that looking at a large workspace never delays a decision. */
export function openCheckpoints({ dataDir, key }: StoreSettings): Checkpoints {
  const store = { dataDir, key: Buffer.from(key).toString("hex") };
  let isOpen = false;
  const forward = <Method extends keyof Checkpoints>(method: Method): Checkpoints[Method] =>
    ((...inputs: unknown[]) => {
      isOpen = true;
      return thread.call({ store, method, inputs });
    }) as Checkpoints[Method];
  return {
    take: forward("take"),
    changesSince: forward("changesSince"),
    changesWithoutCopies: forward("changesWithoutCopies"),
    compare: forward("compare"),
    inspect: forward("inspect"),
    timesOf: forward("timesOf"),
    restore: forward("restore"),
    keep: forward("keep"),
    read: forward("read"),
    diff: forward("diff"),
    collect: forward("collect"),
    bytesInUse: forward("bytesInUse"),
    // A store that could not be opened has nothing to close.
    close: async () => (isOpen ? forward("close")().catch(() => undefined) : undefined),
  };
}
