import fc from "fast-check";
import { expect, test } from "vitest";
import { effectSchema } from "../effect";
import { isLiteral } from "../marks";
import { words } from "../programs/program";
import { damagedExample, EXAMPLES, QUOTINGS, soup, SURROUNDINGS } from "../testing/generated-shell";
import { effectsOf, summaries } from "../testing/summarise";

const RUNS = { seed: 7340, numRuns: 1500 };

test.each([
  ["random syntax", soup],
  ["damaged examples", damagedExample],
])("%s gives well-formed effects, and no failure of the analyser's own", (_, commands) => {
  fc.assert(
    fc.property(commands, (command) => {
      for (const effect of effectsOf(command)) {
        expect(effectSchema.parse(effect)).toEqual(effect);
        expect(effect.detail ?? "").not.toContain("could not be analysed");
        expect(isLiteral(JSON.stringify(effect))).toBe(true);
        expect(effect.path ?? "/").toMatch(/^\//);
      }
    }),
    RUNS,
  );
});

test("wrapping or chaining a command keeps all of its effects", () => {
  const surroundings = fc.array(fc.constantFrom(...SURROUNDINGS), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(fc.constantFrom(...EXAMPLES), surroundings, (command, layers) => {
      const wrapped = layers.reduce((inner, surround) => surround(inner), command);
      expect(summaries(effectsOf(wrapped)), wrapped).toEqual(
        expect.arrayContaining(summaries(effectsOf(command))),
      );
    }),
    RUNS,
  );
});

test("quoting a command's words changes none of its effects", () => {
  const plain = EXAMPLES.filter((command) => /^[a-z][\w ./:@+-]*$/.test(command));
  const quotings = fc.array(fc.constantFrom(...QUOTINGS), { minLength: 1 });
  fc.assert(
    fc.property(fc.constantFrom(...plain), quotings, (command, chosen) => {
      const requoted = words(command).map((word, at) => chosen[at % chosen.length](word));
      expect(effectsOf(requoted.join(" "))).toEqual(effectsOf(command));
    }),
    RUNS,
  );
});
