import { expect, it } from "vitest";
import { hasHidden, revealed, revealInPieces } from "./reveal";

it("leaves ordinary text alone, in any script", () => {
  const text = "echo 'héllo 世界 שלום'\n\tdone";
  expect(hasHidden(text)).toBe(false);
  expect(revealInPieces(text)).toEqual([{ text, hidden: false }]);
});

it.each([
  ["\u202e", "202E"],
  ["\u200b", "200B"],
  ["\r", "000D"],
  ["\u001b", "001B"],
  ["\u00a0", "00A0"],
  ["\u3164", "3164"],
  ["\u{e0041}", "E0041"],
])("names %j", (character, code) => {
  expect(revealInPieces(`a${character}b`)).toEqual([
    { text: "a", hidden: false },
    { text: `‹U+${code}›`, hidden: true },
    { text: "b", hidden: false },
  ]);
});

it("still names every one when there are too many to mark", () => {
  const text = "\u200b".repeat(2000);
  expect(revealInPieces(text)).toEqual([{ text: revealed(text), hidden: false }]);
  expect(revealed(text)).toBe("‹U+200B›".repeat(2000));
});
