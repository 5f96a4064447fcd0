import { setImmediate as nextTurn } from "node:timers/promises";

const SLICE_MS = 4;

/** Await the result between the items of long work, and no decision waits for more than a slice of it. */
export function pacer(sliceMs = SLICE_MS): () => Promise<void> | undefined {
  let sliceEnds = performance.now() + sliceMs;
  return () =>
    performance.now() < sliceEnds
      ? undefined
      : nextTurn().then(() => void (sliceEnds = performance.now() + sliceMs));
}
