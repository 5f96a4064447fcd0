import { describe, expect, test } from "vitest";
import { effectsOf, listed, summaries } from "../testing/summarise";
import { PROGRAMS } from ".";
import { words } from "./program";

describe.each(PROGRAMS)("$names", ({ examples }) => {
  test.each(Object.entries(examples))("%s", (command, expected) => {
    expect(summaries(effectsOf(command))).toEqual(listed(expected));
  });
});

test("no program has two entries", () => {
  const names = PROGRAMS.flatMap((program) => words(program.names));
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});
