import { CAPABILITIES } from "../../lib/engine/effects/capabilities";
import { judge, type JudgeInput } from "../../lib/engine/policy/judge";
import { DEFAULT_WORLD_MODEL_YAML } from "../../lib/engine/world-model/default-world-model";
import { rehearse } from "../../lib/engine/world-model/rehearse";
import { parseWorldModel } from "../../lib/engine/world-model/world-model";
import { median } from "./median";
import { FOLDERS, WorkGenerator } from "./work";

const SEED = 3;
const RULES = 1000;
const ACTIONS = 300;
const TARGET_SHARE = 0.2;

/** The default model with more rules, in the forms in which people name a path or a capability. A few catch the work. */
export function modelWithRules(count: number): string {
  const capabilities = Object.keys(CAPABILITIES);
  const conditions = [
    (n: number) => `e.kind == "file" && e.access != "read" && e.path.endsWith(".kind${n}")`,
    (n: number) => `e.kind == "file" && e.path.startsWith(intent.workspace + "/vault${n}/")`,
    (n: number) => `e.access == "delete" && e.touches("${FOLDERS[n] ?? `records${n}/**/*.csv`}")`,
    (n: number) => `e.name == "${capabilities[n % capabilities.length]}" && e.target == "service-${n}"`,
    (n: number) => `e.path in ["/srv/${n}/a.db", "/srv/${n}/b.db"] || e.relativePath == "keys/${n}.txt"`,
  ];
  const rules = Array.from({ length: count }, (_none, n) => {
    const when = `effects.exists(e, ${conditions[n % conditions.length]?.(n)})`;
    return `  - id: INV-${100 + n}\n    description: Rule ${n}\n    enforce:\n      when: '${when}'\n`;
  });
  return DEFAULT_WORLD_MODEL_YAML.replace("invariants:\n", () => `invariants:\n${rules.join("")}`);
}

function timed(input: JudgeInput): { milliseconds: number; verdict: string } {
  const start = performance.now();
  const judgement = judge(input);
  return { milliseconds: performance.now() - start, verdict: JSON.stringify(judgement) };
}

/** Times a verdict under a thousand rules, with the shortcut and with each rule evaluated. True if the target is met. */
export function benchRules(_scratch: string, workspace: string): Promise<boolean> {
  const work = new WorkGenerator(SEED);
  const agent = { profile: "coding", mode: "enforce" } as const;
  const stage = { task: work.request(), workspace, agent, now: new Date().toISOString() };
  const rehearsal = rehearse(parseWorldModel(modelWithRules(RULES)), stage);
  const inputs = Array.from({ length: 2 * ACTIONS }, () => rehearsal.inputFor(work.action()));
  // The first half warms up.
  const pairs = inputs
    .map((input) => [timed(input), timed({ ...input, withoutShortcut: true })] as const)
    .slice(ACTIONS);
  if (pairs.some(([a, b]) => a.verdict !== b.verdict)) throw new Error("The shortcut changed a verdict");

  const quick = median(pairs.map(([{ milliseconds }]) => milliseconds));
  const full = median(pairs.map(([, { milliseconds }]) => milliseconds));
  console.log(
    `A verdict under ${RULES} rules costs ${(quick / full).toFixed(3)} of evaluating them all (target ${TARGET_SHARE}): ${quick.toFixed(2)} against ${full.toFixed(2)} ms`,
  );
  return Promise.resolve(quick / full <= TARGET_SHARE);
}
