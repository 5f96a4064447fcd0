import { randomFillSync } from "node:crypto";
import { v7 } from "uuid";

const pool = Buffer.alloc(4096);
let used = pool.length;

/** Sixteen random bytes as hex. Drawn from a pool, since every event needs some. */
export function newSalt(): string {
  if (used === pool.length) {
    randomFillSync(pool);
    used = 0;
  }
  return pool.toString("hex", used, (used += 16));
}

/** A UUID that sorts after all that this process made before, so it doubles as a page cursor. */
export function newId(): string {
  return v7();
}

/** When `newId` made it, by the machine's clock. */
export const timeOfId = (id: string): Date => new Date(parseInt(id.replace("-", "").slice(0, 12), 16));
