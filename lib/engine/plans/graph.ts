import { ancestorsOf } from "../ancestors-of";
import { describeResource, isPath } from "./resources";

interface Node {
  id: string;
  needs: readonly string[];
}

/** What is wrong with a plan. `message` completes a sentence that opens with the step. */
export class StepFault extends Error {
  constructor(
    readonly position: number,
    message: string,
  ) {
    super(message);
  }
}

/** Steps are given by their positions. */
export interface Graph {
  /** Each step comes after all that it needs. */
  order: number[];
  needs: number[][];
  neededBy: number[][];
}

const CYCLE_NAMED = 10;

function positionsOfNeeds(steps: readonly Node[]): number[][] {
  const positions = new Map<string, number>();
  steps.forEach(({ id }, position) => {
    if (positions.has(id)) throw new StepFault(position, "has the same id as an earlier step");
    positions.set(id, position);
  });
  return steps.map(({ needs }, position) =>
    [...new Set(needs)].map((id) => {
      const needed = positions.get(id);
      if (needed === undefined) throw new StepFault(position, `needs “${id}”, which is no step of this plan`);
      return needed;
    }),
  );
}

/** Each step that is left needs another that is left, so following those needs must come round. */
function cycleAmong(steps: readonly Node[], needs: number[][], isLeft: (step: number) => boolean): StepFault {
  const walked = new Set<number>();
  let step = steps.findIndex((_step, position) => isLeft(position));
  for (; !walked.has(step); step = needs[step]?.find(isLeft) ?? step) walked.add(step);
  const cycle = [...walked].slice([...walked].indexOf(step));
  const names = cycle.slice(0, CYCLE_NAMED).map((position) => steps[position]?.id);
  const route = [...names, ...(cycle.length > CYCLE_NAMED ? ["…"] : []), names[0]].join(" → ");
  return new StepFault(step, `needs itself, in a cycle: ${route}`);
}

/** Throws a `StepFault` for a repeated id, a missing step or a cycle. */
export function graphOf(steps: readonly Node[]): Graph {
  const needs = positionsOfNeeds(steps);
  const neededBy = steps.map((): number[] => []);
  needs.forEach((needed, step) => needed.forEach((other) => neededBy[other]?.push(step)));

  const unmet = needs.map(({ length }) => length);
  const order = unmet.flatMap((count, step) => (count === 0 ? step : []));
  for (const step of order) {
    for (const next of neededBy[step] ?? [])
      if ((unmet[next] = (unmet[next] ?? 0) - 1) === 0) order.push(next);
  }
  if (order.length < steps.length) throw cycleAmong(steps, needs, (step) => unmet[step] !== 0);
  return { order, needs, neededBy };
}

const above = (resource: string): string[] =>
  isPath(resource) && resource !== "/"
    ? ["/", ...ancestorsOf(resource.slice(1)).map((path) => `/${path}`)]
    : [];

/**
 * Throws a `StepFault` if two steps own the same thing and neither needs the other. Sets of steps are the bits of a
 * number, so that many owners of one path cost no more than few.
 */
export function assertOneOwner(
  steps: readonly (Node & { owns: readonly string[] })[],
  { order, needs }: Graph,
  workspace: string,
): void {
  const earlier: bigint[] = [];
  const [owners, ownersBelow] = [new Map<string, bigint>(), new Map<string, bigint>()];
  for (const step of order) {
    const bit = 1n << BigInt(step);
    const before = (needs[step] ?? []).reduce((all, needed) => all | (earlier[needed] ?? 0n), bit);
    earlier[step] = before;
    for (const resource of steps[step]?.owns ?? []) {
      const folders = above(resource);
      const sharers = [resource, ...folders].reduce(
        (all, each) => all | (owners.get(each) ?? 0n),
        ownersBelow.get(resource) ?? 0n,
      );
      const rivals = sharers & ~before;
      if (rivals !== 0n) {
        const rival = steps[rivals.toString(2).length - 1]?.id;
        const what = describeResource(resource, workspace);
        throw new StepFault(step, `and step “${rival}” both own ${what}, and neither needs the other`);
      }
      owners.set(resource, (owners.get(resource) ?? 0n) | bit);
      for (const folder of folders) ownersBelow.set(folder, (ownersBelow.get(folder) ?? 0n) | bit);
    }
  }
}
