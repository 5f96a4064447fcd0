import fc from "fast-check";
import { expect, it } from "vitest";
import { jsonForTerminal, wholeForTerminal } from "./output";

const tricky = fc.constantFrom("\u001b[2K", "\r", "\n", "\u009b", "\u202e", "\u200b", "\u{e0041}", "\ud800");
const text = fc.string({ unit: fc.oneof(tricky, fc.string({ unit: "binary", maxLength: 2 })) });
const UNSEEN = /(?!\t)[\p{Cc}\p{Cf}\p{Cs}]/u;

it("shows whole text with nothing unseen in it, and nothing lost", () => {
  fc.assert(
    fc.property(text, (original) => {
      const lines = wholeForTerminal(original);
      expect(lines.join("")).not.toMatch(UNSEEN);
      const read = lines
        .join("\n")
        .replace(/\\u\{(\w+)\}/g, (_, hex) => String.fromCodePoint(parseInt(hex, 16)));
      expect(read).toBe(original);
    }),
    { seed: 1 },
  );
});

it("prints JSON that parses to the same value, with nothing unseen in it", () => {
  fc.assert(
    fc.property(text, text, (name, value) => {
      const line = jsonForTerminal([name, { value }]);
      expect(line).not.toMatch(UNSEEN);
      expect(JSON.parse(line)).toEqual([name, { value }]);
    }),
    { seed: 1 },
  );
});
