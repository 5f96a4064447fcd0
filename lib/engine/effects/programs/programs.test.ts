import { describe, expect, test } from "vitest";
import { PROGRAMS } from ".";
import { testExamples } from "../testing/examples";
import { words } from "./program";

describe.each(PROGRAMS)("$names", ({ examples }) => testExamples(examples));

test("no program has two entries", () => {
  const names = PROGRAMS.flatMap((program) => words(program.names));
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});
