import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { align } from "./align";
import { usageOf } from "./attributes";
import { MAX_BUCKETS, toBuckets } from "./buckets";
import { countUsage } from "./count-usage";
import { fromOtlp, otlpRequestSchema } from "./from-otlp";
import { REPLAY_LIMITS } from "./limits";
import { placeSpans } from "./place-spans";
import { spanSchema } from "./span";
import { fromNanos, toNanos } from "./times";
import { toResourceSpans } from "./to-otlp";

const SEEDED = { seed: 8, numRuns: 200 };

describe("placing spans", () => {
  /** Parents are drawn at random, so some are missing and some form rings. */
  const forest = fc
    .array(fc.record({ parent: fc.option(fc.nat(14).map(String), { nil: undefined }), start: fc.nat(5) }), {
      maxLength: 12,
    })
    .map((nodes) => nodes.map((node, index) => ({ key: String(index), ...node })));
  const outline = (placed) => placed.map(({ node, depth, orphan }) => [node.key, depth, orphan]);

  it("gives each span once, after its parent or as an orphan, in whatever order they came", () => {
    const shuffled = forest.chain((nodes) =>
      fc.tuple(fc.constant(nodes), fc.shuffledSubarray(nodes, { minLength: nodes.length })),
    );
    fc.assert(
      fc.property(shuffled, ([nodes, reordered]) => {
        const placed = placeSpans(nodes);
        expect(placed.map(({ node }) => node.key).sort()).toEqual(nodes.map(({ key }) => key).sort());
        for (const [index, { node, parent, depth, orphan, time }] of placed.entries()) {
          expect(time).toBeGreaterThanOrEqual(placed[index - 1]?.time ?? 0);
          expect(depth).toBe(parent ? parent.depth + 1 : 0);
          if (parent)
            expect([parent.node.key, placed.indexOf(parent) < index, orphan]).toEqual([
              node.parent,
              true,
              undefined,
            ]);
          else if (node.parent !== undefined) expect(orphan).toBe(nodes[node.parent] ? "cycle" : "missing");
        }
        expect(outline(placeSpans([...reordered, ...reordered]))).toEqual(outline(placed));
      }),
      SEEDED,
    );
  });

  it("opens a ring at its earliest span, however long it is", () => {
    const size = 20_000;
    const ring = Array.from({ length: size }, (_, index) => ({
      key: `${index}`,
      parent: `${(index + size - 1) % size}`,
      start: index,
    }));
    const placed = placeSpans(ring.toReversed());
    expect(outline([placed[0], placed.at(-1)])).toEqual([
      ["0", 0, "cycle"],
      [`${size - 1}`, size - 1, undefined],
    ]);
  });
});

describe("counting usage", () => {
  const tokens = (inputTokens, outputTokens, cacheReadTokens = 0) => ({
    inputTokens,
    outputTokens,
    cacheReadTokens,
    cacheWriteTokens: 0,
  });
  const span = (key, end, more) => ({ key, role: "model", start: end - 100, end, ...more });
  const count = (calls, spans) => countUsage(calls, placeSpans(spans)).spend;

  it("keeps a call that has a small one within it, takes a wrapper's inner span for the same call, and adds fees", () => {
    const outer = span("chat", 1000, { usage: tokens(50_000, 5000), usd: 1 });
    const spans = [
      outer,
      span("embedding", 950, { parent: "chat", usage: tokens(8, 0), usd: 0 }),
      span("http", 990, { parent: "chat" }),
      span("search", 2000, { role: "tool", usd: 2.5 }),
    ];
    expect(count([], spans)).toMatchObject({ calls: 2, inputTokens: 50_008, usd: 3.5, unknownCost: 0 });
  });

  it("counts each call once, whoever reports it, and whatever sums it up", () => {
    const call = fc.record({
      usage: fc.tuple(fc.nat(3), fc.nat(3)).map(([a, b]) => tokens(a, b)),
      seen: fc.constantFrom("gateway", "span", "both"),
    });
    fc.assert(
      fc.property(fc.array(call, { minLength: 1 }), (made) => {
        const calls = made.map((each, index) => ({ ...each, time: (index + 1) * 200_000 }));
        const inputTokens = calls.reduce((sum, { usage }) => sum + usage.inputTokens, 0);
        const root = { key: "root", role: "agent", start: 0, end: 1e9, usage: tokens(inputTokens, 0) };
        const spans = calls
          .filter(({ seen }) => seen !== "gateway")
          .map(({ time, usage }) => span(`${time}`, time + 30, { usage, parent: "root" }));
        const atGateway = calls.filter(({ seen }) => seen !== "span");
        expect(count(atGateway, [root, ...spans])).toMatchObject({
          calls: calls.length,
          inputTokens,
          unknownCost: calls.length,
        });
      }),
      SEEDED,
    );
  });

  it("lets one call at the gateway stand for one span, also if that leaves the cache out", () => {
    const spans = [
      span("a", 1000, { usage: tokens(400, 20) }),
      span("b", 1500, { usage: tokens(400, 20), usd: 0.25 }),
    ];
    expect(count([{ time: 990, usage: tokens(1000, 20, 600), usd: 0.5 }], spans)).toMatchObject({
      calls: 2,
      reported: 1,
      inputTokens: 1400,
      usd: 0.75,
    });
  });

  it("takes missing tokens as unknown, and reads the older names", () => {
    expect(count([], [span("a", 100)])).toMatchObject({ calls: 1, unknownUsage: 1, unknownCost: 1 });
    expect(usageOf({ "gen_ai.usage.input_tokens": -1, "gen_ai.usage.output_tokens": 2 })).toBeUndefined();
    expect(
      usageOf({
        "gen_ai.usage.prompt_tokens": 5,
        "gen_ai.usage.completion_tokens": 2,
        "gen_ai.usage.cache_read_input_tokens": 90,
      }),
    ).toEqual(tokens(95, 2, 90));
  });
});

describe("aligning runs", () => {
  const run = fc.array(
    fc.record({ call: fc.constantFrom("a", "b", "c"), outcome: fc.constantFrom("ok", "ok", "failed") }),
  );

  it("keeps every step in order, and first differs where the runs first do", () => {
    fc.assert(
      fc.property(run, run, run, (shared, ...ends) => {
        const [left, right] = ends.map((end) => [...shared, ...end]);
        const pairs = align(left, right);
        expect(pairs.flatMap((pair) => pair.left ?? [])).toEqual(left);
        expect(pairs.flatMap((pair) => pair.right ?? [])).toEqual(right);
        const first = [...left, ...right].findIndex(
          (_, index) => JSON.stringify(left[index]) !== JSON.stringify(right[index]),
        );
        expect(pairs.findIndex(({ difference }) => difference !== "same")).toBe(first);
      }),
      SEEDED,
    );
  });

  it("pairs in order two runs that have too little in common", () => {
    const steps = (name) =>
      Array.from({ length: REPLAY_LIMITS.alignedEdits }, (_, index) => ({
        call: index ? name + index : "same",
        outcome: "",
      }));
    const differences = align([...steps("a"), ...steps("c")], steps("b")).map(({ difference }) => difference);
    expect([differences[0], differences[1], differences.at(-1)]).toEqual(["same", "call", "only_left"]);
  });
});

describe("OTLP", () => {
  const nanos = fc.bigInt({ min: 1n, max: 2n ** 63n });
  const read = (request) => fromOtlp(otlpRequestSchema.parse(request), "hex");

  it("keeps every nanosecond, in any zone", () => {
    fc.assert(
      fc.property(nanos, (time) => toNanos(fromNanos(time)) === time),
      SEEDED,
    );
    expect(toNanos("1970-01-01T01:00:01.5+01:00")).toBe(1_500_000_000n);
  });

  it("reads back what it wrote", () => {
    const attributes = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }), { minKeys: 1 });
    const plain = (value) => JSON.parse(JSON.stringify(value));
    fc.assert(
      fc.property(
        nanos.map(fromNanos),
        fc.string(),
        attributes,
        attributes,
        (time, name, attributes, resource) => {
          const ids = { traceId: "ab".repeat(16), spanId: "cd".repeat(8) };
          const span = plain({
            ...ids,
            name,
            kind: "client",
            start: time,
            end: time,
            status: "error",
            attributes,
            resource,
            events: [{ time, name }],
            links: [ids],
          });
          expect(plain(read(plain({ resourceSpans: toResourceSpans([span]) })))).toEqual([span]);
        },
      ),
      SEEDED,
    );
  });

  it("never throws on a span, whatever its members hold", () => {
    const names = [
      "traceId",
      "parentSpanId",
      "startTimeUnixNano",
      "endTimeUnixNano",
      "attributes",
      "events",
      "links",
      "status",
      "kind",
    ];
    fc.assert(
      fc.property(fc.dictionary(fc.constantFrom(...names), fc.jsonValue({ maxDepth: 2 })), (span) => {
        const [given] = read({ resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] });
        expect(spanSchema.safeParse(given).success).toBe(false);
      }),
      SEEDED,
    );
  });
});

it("counts every action once, in a bounded number of buckets", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 0, max: 1e10 })), (times) => {
      const { buckets } = toBuckets(times.map((time) => ({ time, standing: "denied" })));
      expect(buckets.length).toBeLessThanOrEqual(MAX_BUCKETS);
      expect(buckets.reduce((sum, { denied }) => sum + denied, 0)).toBe(times.length);
    }),
    SEEDED,
  );
});
