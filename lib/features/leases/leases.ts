import { z } from "zod";
import { findShared } from "../../engine/plans/resources";
import type { Db } from "../../platform/database/client";
import type { Transaction } from "../../platform/writer/transaction";
import { ADMIT_STEPS } from "../plans/jobs";
import { enqueue } from "../use-case/job";
import { readJson } from "../use-case/stored-json";

export interface Lease {
  /** An action's id, or what `holderOf` gives for a step. */
  holder: string;
  intentId: string;
  planId: string | null;
  /** Greater than that of every earlier lease. Only an action that carries it can act for the holder. */
  token: number;
  resources: string[];
  /** Milliseconds since the epoch. */
  expiresAt: number;
}

export const holderOf = (step: { planId: string; position: number }): string =>
  `${step.planId}/${step.position}`;

export const isLive = (lease: Lease, now: Date): boolean => lease.expiresAt > now.getTime();

const resourcesSchema = z.array(z.string());

/** There are only as many as there are steps and actions under way. */
export async function readLeases(db: Db): Promise<Lease[]> {
  return (await db.lease.findMany()).map((row) => ({
    ...row,
    token: Number(row.token),
    resources: readJson(resourcesSchema, row.resources),
    expiresAt: Number(row.expiresAt),
  }));
}

/** The first of these leases that is in force and shares something with `wanted`. */
export function findRival(
  leases: readonly Lease[],
  wanted: readonly string[],
  now: Date,
): { lease: Lease; resource: string } | undefined {
  for (const lease of leases) {
    const resource = isLive(lease, now) ? findShared(wanted, lease.resources) : undefined;
    if (resource !== undefined) return { lease, resource };
  }
  return undefined;
}

/** Call it once `findRival` has found none. Expired holders of the same things lose their leases for good. */
export async function takeLease(tx: Transaction, known: readonly Lease[], lease: Lease): Promise<void> {
  const lapsed = known.filter(
    (other) => !isLive(other, tx.now) && findShared(lease.resources, other.resources),
  );
  await tx.db.lease.deleteMany({
    where: { holder: { in: [lease.holder, ...lapsed.map(({ holder }) => holder)] } },
  });
  await tx.db.lease.createMany({ data: { ...lease, resources: JSON.stringify(lease.resources) } });
}

export async function extendLease(tx: Transaction, holder: string, seconds: number): Promise<void> {
  await tx.db.lease.updateMany({ where: { holder }, data: { expiresAt: expiryAfter(tx, seconds) } });
}

export const expiryAfter = ({ now }: Transaction, seconds: number): number =>
  Math.ceil(now.getTime() + seconds * 1000);

/** Gives it up, and lets the steps that wait look again. */
export async function releaseLease(tx: Transaction, holder: string): Promise<void> {
  const { count } = await tx.db.lease.deleteMany({ where: { holder } });
  if (count > 0 && (await tx.db.planStep.count({ where: { status: "waiting" } })) > 0)
    enqueue(tx, ADMIT_STEPS, {});
}
