import { expect, test } from "vitest";
import { effectsOf, listed, summaries } from "./summarise";

/** One test for each command: that it has exactly these effects, in the notation of `summarise`. */
export function testExamples(examples: Record<string, string>): void {
  test.each(Object.entries(examples))("%j", (command, expected) => {
    expect(summaries(effectsOf(command))).toEqual(listed(expected));
  });
}
