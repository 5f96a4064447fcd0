import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { load, shippedTexts } from "@/lib/features/runbooks/shipped";
import { scratchFolder } from "@/tests/support/scratch";
import { makePlan } from "./make-plan";
import { BadValues } from "./values";

const runbookWith = (
  step,
  parameters = {
    value: {},
    program: { type: "path", default: "/bin/true" },
    count: { type: "integer", default: 1 },
  },
) =>
  JSON.stringify({
    name: "x",
    description: "X",
    parameters,
    steps: [step].flat().map((each) => ({ id: "a", ...each })),
  });

function planOf(text, given) {
  const { loaded, problems } = load(text);
  expect(problems).toEqual([]);
  return makePlan(loaded.runbook, { name: "x", functions: loaded.runbook.functions, given, runId: "1" });
}

test("any value arrives as exactly one argument, or is refused", () => {
  const scratch = scratchFolder();
  onTestFinished(scratch.remove);
  const text = runbookWith({
    actions: [{ run: ["printf", "%s\\0", "{{value}}", "--name={{value}}"] }],
    check: `printf '%s\\0' "$#" "$value"`,
  });
  const pieces = [
    "'",
    '"',
    "\\",
    "$(touch a)",
    "`touch b`",
    "; touch c",
    "\n",
    "\r",
    " ",
    "\t",
    "*",
    "~",
    "#",
    "!",
    "-",
    "=",
    "$&",
    "$1",
    "{{value}}",
    "{a,b}",
    "\x01",
    "\x7f",
    "\0",
    "\ud800",
  ];
  const piece = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom(...pieces) },
    { weight: 1, arbitrary: fc.string({ unit: "binary" }) },
  );
  let arrived = 0;
  fc.assert(
    fc.property(fc.string({ unit: piece, minLength: 1, maxLength: 6 }), (value) => {
      if (/^$|^-|\0/.test(value) || !value.isWellFormed())
        return void expect(() => planOf(text, { value })).toThrow(BadValues);
      const [{ actions, check }] = planOf(text, { value }).steps;
      const both = [...actions, check].map(({ parameters }) => parameters.command).join("\n");
      const printed = execFileSync("bash", ["--norc", "-c", both], { cwd: scratch.root, encoding: "utf8" });
      expect(printed.split("\0")).toEqual([value, `--name=${value}`, "1", value, ""]);
      arrived++;
    }),
    { seed: 9, numRuns: 300 },
  );
  expect(arrived).toBeGreaterThan(150);
  expect(readdirSync(scratch.root)).toEqual([]);
});

describe("a runbook is refused when it is loaded", () => {
  test.each([
    ["echo {{value}}", "script's text"],
    ['eval "$value"', "eval"],
    ['sh -c "echo $value"', "as part of its code"],
    ['copy=$value; sudo -u app bash -lc "$copy"', "as part of its code"],
    [`sh -c 'eval "$1"' _ "$value"`, "eval"],
    ['echo "$value" | sh', "from its input"],
    ['bash <<<"$value"', "from its input"],
    ["python3 - <<END\nprint('$value')\nEND", "from its input"],
    ['source <(echo "$value")', "as part of its code"],
    ['x=$(node -e "$value")', "as part of its code"],
    ['awk "/$value/" file', "as part of its code"],
    ['sed -e p -e "s/a/$value/" file', "as part of its code"],
    ['ssh server ls "$value"', "as part of its code"],
    [`find . -exec sh -c 'ls {}' ';'`, "as part of its code"],
    ['"$program" -c "$value"', "as part of its code"],
    ['trap "rm $value" EXIT', "single quotes"],
    ['"$value"', "as a program"],
    ['timeout 5 "$value"', "as a program"],
    ["ls $value", "outside double quotes"],
    ['ls "-$value"', "option"],
    ["echo $((value + 1))", "arithmetic"],
    ['n=$value; echo "$((n))"', "arithmetic"],
    ['read -r count <<<"$value"; ((count))', "arithmetic"],
    ["[[ $value -gt 1 ]]", "arithmetic"],
    ['echo "${list[value]}"', "arithmetic"],
    ['echo "${!value}"', "evaluate"],
    ['echo "${value@P}"', "evaluate"],
    ['printf -v "$value" x', "variable's name"],
    ["declare -i n; n=$value", "evaluate"],
    ["echo 'open", "not valid shell"],
    [{ run: ["sh", "-c", "echo {{value}}"] }, "as part of its code"],
    [{ run: ["docker", "exec", "web", "/bin/bash", "-ec", "{{value}}"] }, "as part of its code"],
    [{ run: ["sh", "-c", "ls $1", "_", "{{value}}"] }, "outside double quotes"],
    [{ run: ["env", "-S", "{{program}}"] }, "as part of its code"],
    [{ run: ["eval", "{{value}}"] }, "eval"],
    [{ run: ["printf", "-v", "{{value}}", "x"] }, "variable's name"],
    [{ run: ["trap", "{{value}}", "EXIT"] }, "trap"],
    [{ run: ["{{value}}"] }, "as a program"],
    [{ run: ["ls", "--{{value}}"] }, "option"],
    [{ run: ["ls", "{{valeu}}"] }, "no parameter valeu"],
    [{ run: "ls {{value}}" }, "must be a list"],
    [{ type: "file_write", parameters: { path: "a.sh", content: "{{value}}" } }, "Only the path"],
  ])("for %j", (check, message) => {
    expect(load(runbookWith({ check })).problems).toMatchObject([
      { message: expect.stringContaining(message) },
    ]);
  });

  test.each([
    ["  - id: b\n    needs: c\n    check: ls", 6, "needs “c”"],
    ["  - id: b\n    actions: rm a", 6, "has no check"],
    ["  - id: b\n    chekc: ls", 7, "“chekc”"],
    ["  - id: b\n    when: { mode: fast }\n    check: ls", 7, "no parameter mode"],
    ['  - id: b\n    check: |\n      ls\n      eval "$x"', 9, "eval"],
    ["tools:\n  - { name: tar, version: 1.30 }", 7, "in quotes"],
    ["parameters:\n  port: { type: port, default: 0 }", 7, "from 1 to 65535"],
    ["include: servce", 6, "no part"],
  ])("at the line of %j", (more, line, message) => {
    const { problems } = load(`name: x\ndescription: X\nsteps:\n  - id: a\n    check: ls\n${more}\n`);
    expect(problems).toMatchObject([{ line, message: expect.stringContaining(message) }]);
  });
});

test.each([
  `sh -c 'ls -- "$1"' _ "$value"`,
  `awk -v text="$value" '$1 == text' "$program"`,
  'python3 tool.py "$value"',
  'sudo -u "$value" "$program" "$value"',
  `trap 'rm -f -- "$value"' EXIT`,
  'for ((i = 0; i < count; i++)); do echo "$((i * 2))"; done',
  "docker inspect --format '{{.State.Running}}' web",
  { run: ["bash", "{{program}}", "{{value}}"] },
])("%j keeps values as data, and loads", (check) => {
  expect(load(runbookWith({ check })).problems).toEqual([]);
});

test.each([
  ["path", " /srv/../opt/app/ ", "/opt/app", "app"],
  ["integer", "007", "7", "1e3"],
  ["port", 8080, "8080", "65536"],
  ["url", "HTTP://Example.com", "http://example.com/", "file:///etc/passwd"],
  ["host", "::1", "::1", "http://example.com"],
  ["name", "web@1.service", "web@1.service", "../web"],
  ["boolean", "Yes", "true", "maybe"],
])("a %s is read or refused", (type, given, read, bad) => {
  const text = runbookWith({ check: { run: ["echo", "{{value}}"] } }, { value: { type } });
  expect(planOf(text, { value: given }).steps[0].check.parameters.command).toBe(`echo ${read}`);
  expect(() => planOf(text, { value: bad })).toThrow(/^value must/);
});

test("a step that is left out passes on what it needs", () => {
  const steps = [{ id: "a" }, { id: "b", needs: "a", when: { fast: false } }, { id: "c", needs: "b" }];
  const text = runbookWith(
    steps.map((step) => ({ ...step, check: "ls" })),
    { fast: { type: "boolean" } },
  );
  expect(planOf(text, { fast: true }).steps).toMatchObject([{ id: "a" }, { id: "c", needs: ["a"] }]);
  expect(planOf(text, {}).steps).toHaveLength(3);
});

test("all ten shipped runbooks load, each under its file's name", () => {
  expect(shippedTexts().size).toBe(10);
  for (const [name, text] of shippedTexts())
    expect(load(text)).toMatchObject({ problems: [], loaded: { runbook: { name } } });
});
