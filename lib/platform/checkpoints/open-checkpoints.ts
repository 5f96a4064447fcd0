import path from "node:path";
import { Worker } from "node:worker_threads";
import { PACKAGE_ROOT } from "../package-root";
import type { Checkpoints } from "./checkpoints";
import type { StoreSettings } from "./keeper";
import type { Reply, Request } from "./worker";

function startWorker(): Worker {
  if (!import.meta.filename.endsWith(".ts"))
    return new Worker(path.join(PACKAGE_ROOT, "dist", "checkpoint-worker.js"));
  // From source, as in tests. Node 20 gives a worker none of its parent's loaders.
  const source = JSON.stringify(path.join(import.meta.dirname, "worker.ts"));
  return new Worker(`import("tsx/esm/api").then(({ tsImport }) => tsImport(${source}, ${source}))`, {
    eval: true,
  });
}

/** One thread for the process, started at its first use, and afresh if it dies. It keeps no idle process alive. */
class Thread {
  private worker: Worker | undefined;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private lastId = 0;

  async call(request: Omit<Request, "id">): Promise<unknown> {
    const worker = (this.worker ??= this.start());
    const id = ++this.lastId;
    if (this.waiting.size === 0) worker.ref();
    const reply = await new Promise<Reply>((resolve) => {
      this.waiting.set(id, resolve);
      worker.postMessage({ id, ...request } satisfies Request);
    });
    if ("fault" in reply) throw Object.assign(new Error(reply.fault.message), { code: reply.fault.code });
    return reply.output;
  }

  private start(): Worker {
    const worker = startWorker();
    const settle = (reply: Reply): void => {
      this.waiting.get(reply.id)?.(reply);
      this.waiting.delete(reply.id);
      if (this.waiting.size === 0) worker.unref();
    };
    let message = "the store's thread ended";
    worker.on("message", settle);
    worker.on("error", (error: Error) => (message += `: ${error.message}`));
    worker.on("exit", () => {
      this.worker = undefined;
      for (const id of [...this.waiting.keys()]) settle({ id, fault: { message } });
    });
    return worker;
  }
}

const thread = new Thread();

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
