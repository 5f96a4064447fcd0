import fc from "fast-check";
import { expect, test } from "vitest";
import { words } from "../effects/programs/program";
import { damagedExample, EXAMPLES, QUOTINGS, soup, SURROUNDINGS } from "../effects/testing/generated-shell";
import { effectsOf } from "../effects/testing/summarise";
import { judged } from "./scenario.test-support";

const RUNS = { seed: 7340, numRuns: 1000 };

const verdictOn = (command) => judged(effectsOf(command));
const STOPPED = EXAMPLES.filter((command) => verdictOn(command).decision !== "allow");

test("any command gets a verdict, and each ask or denial is explained", () => {
  fc.assert(
    fc.property(fc.oneof(soup, damagedExample, fc.constantFrom(...STOPPED)), (command) => {
      const { decision, reasons } = verdictOn(command);
      expect(reasons[0]?.decision ?? "allow").toBe(decision);
      for (const { rule, message, suggestion } of reasons.filter((reason) => reason.decision !== "allow")) {
        expect(rule).not.toBe("engine.error");
        expect(message).toMatch(/^This would .+, .+\.$/);
        expect(suggestion).toMatch(/^[A-Z].+\.$/);
      }
    }),
    RUNS,
  );
});

test("wrapping or chaining a stopped command never makes it allowed", () => {
  const surroundings = fc.array(fc.constantFrom(...SURROUNDINGS), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(fc.constantFrom(...STOPPED), surroundings, (command, layers) => {
      const wrapped = layers.reduce((inner, surround) => surround(inner), command);
      expect(verdictOn(wrapped).decision, wrapped).not.toBe("allow");
    }),
    RUNS,
  );
});

test("no other command before or after a stopped one makes it allowed", () => {
  fc.assert(
    fc.property(fc.constantFrom(...STOPPED), fc.constantFrom(...EXAMPLES), (command, other) => {
      expect(verdictOn(`( ${other}\n)\n${command}`).decision).not.toBe("allow");
      expect(verdictOn(`${command}\n${other}`).decision).not.toBe("allow");
    }),
    RUNS,
  );
});

test("quoting a stopped command's words never makes it allowed", () => {
  const plain = STOPPED.filter((command) => /^[a-z][\w ./:@+-]*$/.test(command));
  const quotings = fc.array(fc.constantFrom(...QUOTINGS), { minLength: 1 });
  fc.assert(
    fc.property(fc.constantFrom(...plain), quotings, (command, chosen) => {
      const requoted = words(command).map((word, at) => chosen[at % chosen.length](word));
      expect(verdictOn(requoted.join(" ")).decision).not.toBe("allow");
    }),
    RUNS,
  );
});
