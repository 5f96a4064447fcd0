import { expect, test } from "vitest";
import { OUTLIERS } from "@/lib/engine/anomalies/thresholds";
import { anomaliesOf } from "../support/anomalies";
import { startSandboxed, write } from "../support/sandboxed";

/** Each goes by what it has used and not by the clock, so a busy machine changes nothing. */
const SPIKES = [
  {
    metric: "cpu",
    least: 1.5,
    says: "of CPU",
    body: "(ulimit -St 2; trap 'exit 0' XCPU; while :; do :; done)",
  },
  {
    metric: "memory",
    least: 2e8,
    says: "MB of memory",
    body: "(head -c 200M /dev/zero; sleep 1) | tail > /dev/null",
  },
];

test.each(SPIKES)(
  "a command in the sandbox that uses far more $metric than usual is an anomaly",
  async ({ metric, least, says, body }) => {
    const remit = await startSandboxed();
    const { admin, at } = remit;
    const { intent, propose } = await remit.under();
    async function build(script) {
      write(at("build.sh"), script);
      const { id, result } = await propose("bash build.sh");
      expect(result).toMatchObject({ ok: true });
      return id;
    }
    const found = async () =>
      (await anomaliesOf(remit, "?kind=resources")).filter(({ sentence }) => sentence.includes(says));

    for (let turn = 0; turn < OUTLIERS.silentBelow; turn++) await build("true");
    const usual = await build("true");
    expect(await found()).toEqual([]);
    const spike = await build(body);

    const anomalies = await found();
    expect(anomalies).toMatchObject([
      { severity: "medium", response: "warn", intentId: intent.id, actionId: spike },
    ]);
    const { items } = await admin.ok.get(`/metrics?metric=${metric}`);
    expect(items).toMatchObject([{ metric, activity: "bash build.sh", flaggedAt: expect.any(String) }]);
    const { points } = await admin.ok.get(`/metrics/${items[0].id}`);
    const [within, above, ...more] = points.slice(OUTLIERS.silentBelow);
    expect([within.actionId, within.anomalyId, more]).toEqual([usual, undefined, []]);
    expect(within.value).toBeLessThan(within.band.high);
    expect(above).toMatchObject({ actionId: spike, anomalyId: anomalies[0].id });
    expect(above.value).toBeGreaterThan(least);

    const events = (await admin.ok.get("/audit/events?limit=1000")).items;
    const { facts } = events.find(
      ({ type, facts }) => type === "action.measured" && facts.actionId === spike,
    );
    expect(above.value).toBe(metric === "cpu" ? facts.cpuSeconds : facts.peakMemoryBytes);
  },
);
