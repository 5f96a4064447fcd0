import { parentPort } from "node:worker_threads";
import { codeOf, messageOf } from "../errors";
import type { Checkpoints } from "./checkpoints";
import { createKeeper, type StoreSettings } from "./keeper";

export interface Request {
  id: number;
  store: { dataDir: string; key: string };
  method: keyof Checkpoints;
  inputs: unknown[];
}

export type Reply =
  { id: number; output: unknown } | { id: number; fault: { message: string; code?: string | undefined } };

const keepers = new Map<string, Checkpoints>();

function keeperFor({ dataDir, key }: Request["store"]): Checkpoints {
  const settings: StoreSettings = { dataDir, key: Buffer.from(key, "hex") };
  const keeper = keepers.get(dataDir) ?? createKeeper(settings);
  keepers.set(dataDir, keeper);
  return keeper;
}

async function answer({ id, store, method, inputs }: Request): Promise<Reply> {
  try {
    const keeper = keeperFor(store);
    if (method === "close") keepers.delete(store.dataDir);
    return { id, output: await (keeper[method] as (...inputs: unknown[]) => Promise<unknown>)(...inputs) };
  } catch (error) {
    return { id, fault: { message: messageOf(error), code: codeOf(error) } };
  }
}

parentPort?.on(
  "message",
  (request: Request) => void answer(request).then((reply) => parentPort?.postMessage(reply)),
);
