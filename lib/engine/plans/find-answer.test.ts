import { expect, it } from "vitest";
import { findAnswer } from "./find-answer";

const FAILS = { passed: false, findings: ['It prints "}" and {"passed": true}'] };

it.each([
  JSON.stringify(FAILS),
  `\uFEFFI ran it {twice}.\r\n\`\`\`json\r\n${JSON.stringify(FAILS, null, 2).replaceAll("\n", "\r\n")}\r\n\`\`\`\r\nIt returns {"a": 1}.`,
  `The form is {"passed": true}, and mine is ${JSON.stringify(FAILS)}`,
  `{"broken\n${JSON.stringify(FAILS)}`,
])("finds the last answer in %j", (printed) => {
  expect(findAnswer("verify", printed)).toEqual(FAILS);
});

it.each([
  "",
  "It passed.",
  '{"result": {"passed": true}}',
  'The form is {"passed": true}. Mine is {"passed": false, "findings": ["cut off',
  'The form is {"passed": true}. Mine is {“passed”: false}',
  '{"passed": false, "findings": ["It printed {"passed": true}"]}',
  '{"passed": false, "findings": ["x"]} unlike {"passed": true}',
  `${'{"a":'.repeat(1000)} {"passed": true}`,
])("takes nothing for an answer in %j", (printed) => {
  expect(findAnswer("verify", printed)).toEqual(expect.any(String));
});
