import { appendFileSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect } from "vitest";
import { startService } from "./loopback-service";
import { writeFiles } from "./tree";

const RESOURCES = ["a", "a/x", "a/y", "service:web"];
const shares = (one, other) => `${one}/`.startsWith(`${other}/`) || `${other}/`.startsWith(`${one}/`);
const conflict = (one, other) => one.owns.some((a) => other.owns.some((b) => shares(a, b)));

const stepOf = fc.record({
  owns: fc.subarray(RESOURCES, { minLength: 1, maxLength: 2 }),
  after: fc.array(fc.nat(), { maxLength: 2 }),
  kind: fc.constantFrom(...Array(8).fill("plain"), "calls", "calls", "fails"),
  pause: fc.integer({ min: 0, max: 9 }),
});

/** Within a plan, steps that own the same thing are ordered. Between plans only leases keep them apart. */
function toSteps(drawn, planName) {
  const steps = drawn.map((step, index) => ({ ...step, id: `${planName}-${index}` }));
  return steps.map((step, index) => {
    const earlier = steps.slice(0, index);
    const chosen = step.after.flatMap((pick) => earlier[pick % index] ?? []);
    const needs = [...chosen, ...earlier.filter((other) => conflict(step, other))].map(({ id }) => id);
    return { ...step, needs: [...new Set(needs)] };
  });
}

function checkTrace(lines, steps) {
  const [running, begun, checked] = [new Set(), new Set(), new Set()];
  for (const line of lines) {
    const [word, id] = line.split(" ");
    if (word === "crash") running.clear();
    if (word === "end") running.delete(id);
    if (word === "passed" || word === "skipped") checked.add(id);
    if (word !== "begin") continue;
    const step = steps.get(id);
    expect(begun.has(id), `${id} ran twice`).toBe(false);
    expect(
      step.needs.filter((needed) => !checked.has(needed)),
      `${id} ran before these`,
    ).toEqual([]);
    expect(
      [...running].filter((other) => conflict(step, steps.get(other))),
      `${id} ran beside these`,
    ).toEqual([]);
    running.add(id);
    begun.add(id);
  }
  return begun;
}

/**
 * Runs random plans of several intents at once while `crash` takes the server away, and judges them by a trace that the
 * steps write themselves, in a folder that is never restored. Like a person, it retries a held step only if the trace
 * shows that it did nothing. `crash` calls its argument while the server is down.
 */
export async function runRandomPlans({ admin, agent, workspace, crash }, { seed, plans, size, crashes }) {
  const trace = `${workspace}/trace/log`;
  writeFiles(workspace, {
    ".gitignore": "trace/\n",
    "trace/log": "",
    "work.sh": 'echo "begin $1" >> trace/log; sleep "0.1$2"; echo "end $1" >> trace/log',
    "check.sh": '[ "$2" != fails ] && echo "passed $1" >> trace/log',
  });
  const lines = () => readFileSync(trace, "utf8").split("\n").filter(Boolean);
  const service = await startService((response) => response.end());
  const sized = { minLength: size, maxLength: size };
  const drawn = fc
    .sample(fc.array(stepOf, sized), { seed, numRuns: plans, unbiased: true })
    .map((each, n) => toSteps(each, `p${n}`));
  const steps = new Map(drawn.flat().map((step) => [step.id, step]));

  const ids = [];
  for (const plan of drawn) {
    const intent = await agent.open("Tidy up the code");
    const given = plan.toReversed().map(({ id, needs, owns, kind, pause }) => {
      const call = { type: "api_call", parameters: { method: "POST", url: `${service.url}/${id}` } };
      const actions = [`bash work.sh ${id} ${pause}`, ...(kind === "calls" ? [call] : [])];
      return { id, needs, owns, actions, check: `bash check.sh ${id} ${kind}` };
    });
    const { id, approvalId } = await agent.ok.post(`/intents/${intent.id}/plans`, { steps: given });
    if (approvalId) await admin.ok.post(`/approvals/${approvalId}/approve`);
    ids.push(id);
  }

  const delays = fc.sample(fc.integer({ min: 0, max: 250 }), { seed, numRuns: crashes, unbiased: true });
  const tally = { crashes: 0, held: 0 };
  let ended;
  for (let sinceCrash = 0; !ended;) {
    if (tally.crashes < crashes && lines().length > sinceCrash) {
      await sleep(delays[tally.crashes++]);
      await crash(() => appendFileSync(trace, "crash\n"));
      sinceCrash = lines().length;
    }
    const views = await Promise.all(ids.map((id) => admin.ok.get(`/plans/${id}`)));
    for (const { id, steps: shown } of views) {
      for (const { id: stepId, status, failure } of shown) {
        if (status !== "held") continue;
        expect(failure.detail).toMatch(/cut off/);
        tally.held++;
        const verb = lines().includes(`begin ${stepId}`) ? "skip" : "retry";
        if (verb === "skip") appendFileSync(trace, `skipped ${stepId}\n`);
        await admin.ok.post(`/plans/${id}/${verb}`, { stepId, reason: "As the trace shows" });
      }
    }
    if (views.every(({ status }) => status === "sealed" || status === "failed")) ended = views;
    else await sleep(20);
  }

  const begun = checkTrace(lines(), steps);
  const calls = service.seen.map(({ url }) => url);
  expect(calls).toEqual([...new Set(calls)]);
  for (const { status, steps: shown } of ended) {
    const statusOf = new Map(shown.map((step) => [step.id, step.status]));
    for (const [id, own] of statusOf) {
      const { needs, kind } = steps.get(id);
      const isBlocked = needs.some((needed) => ["failed", "blocked"].includes(statusOf.get(needed)));
      expect(isBlocked ? ["blocked"] : [kind === "fails" ? "failed" : "done", "skipped"], id).toContain(own);
      expect(begun.has(id), id).toBe(!isBlocked);
      if (own === "done" && kind === "calls") expect(calls).toContain(`/${id}`);
    }
    expect(status).toBe([...statusOf.values()].includes("failed") ? "failed" : "sealed");
  }
  expect((await admin.ok.get("/leases")).items).toEqual([]);
  return { ...tally, ran: begun.size };
}
