import { expect, test } from "vitest";
import { describeContents } from "./contents";

test.each([
  [["soc2"], [], "Events only"],
  [[], ["csv"], "Tables as CSV"],
  [["soc2", "eu-ai-act"], ["pdf", "xlsx"], "SOC 2, EU AI Act as PDF, XLSX"],
])("the reports %j in the formats %j are described", (frameworks, formats, words) => {
  expect(describeContents({ frameworks, formats })).toBe(words);
});
