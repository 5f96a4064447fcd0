import { serveThread } from "../thread";
import type { Checkpoints } from "./checkpoints";
import { createKeeper, type StoreSettings } from "./keeper";

export interface Request {
  store: { dataDir: string; key: string };
  method: keyof Checkpoints;
  inputs: unknown[];
}

const keepers = new Map<string, Checkpoints>();

function keeperFor({ dataDir, key }: Request["store"]): Checkpoints {
  const settings: StoreSettings = { dataDir, key: Buffer.from(key, "hex") };
  const keeper = keepers.get(dataDir) ?? createKeeper(settings);
  keepers.set(dataDir, keeper);
  return keeper;
}

serveThread(({ store, method, inputs }: Request) => {
  const keeper = keeperFor(store);
  if (method === "close") keepers.delete(store.dataDir);
  return (keeper[method] as (...inputs: unknown[]) => Promise<unknown>)(...inputs);
});
