import { expect, test } from "vitest";
import { effectsOf, summaries } from "../testing/summarise";
import { SHELL_LIMITS } from "./limits";

const times = (count, each) => Array.from({ length: count }, (_, at) => each(at)).join("");
const inLongLoop = (body) => `for a in {1..30}; do for b in {1..30}; do ${body}\ndone; done`;
const long = (unit) => unit.repeat(50_000 / unit.length);

/** For each limit, a command that needs about `size` of it. */
const COMMANDS = {
  commandChars: (size) => "#".repeat(size),
  rescannedChars: (size) => `${': $(: ")");'.repeat(10)}${"#".repeat(size / 10)}`,
  nestingDepth: (size) => `${"{ ".repeat(size)}true${"; }".repeat(size)}`,
  commands: (size) => "x=1;".repeat(size),
  braceWords: (size) => `: {${times(size, (at) => `${at},`)}}`,
  expandedChars: (size) => `x=${"a".repeat(20_000)}; ${"y=$x;".repeat(size / 20_000)}`,
  variables: (size) => times(size, (at) => `v${at}=1;`),
  possibleFolders: (size) => times(size, (at) => `if true; then cd /d${at}; fi;`),
  effects: (size) => `touch ${times(size, (at) => `f${at} `)}`,
};

function limitPassedBy(command) {
  const last = effectsOf(command).at(-1);
  return last?.cause === "unreadable" ? last.detail : undefined;
}

test.each(Object.entries(SHELL_LIMITS))(
  "a command is read up to the limit on %s, and no further",
  (name, limit) => {
    expect(limitPassedBy(COMMANDS[name](Math.floor(limit * 0.9)))).toBeUndefined();
    expect(limitPassedBy(COMMANDS[name](limit + 1))).toContain(`the limit of ${limit} `);
  },
);

test("the effects found before a limit are kept", () => {
  expect(summaries(effectsOf(`rm a; : ${"{a,b}".repeat(13)}`))).toEqual(["delete a", "unreadable"]);
});

test.each([
  ["substitutions", `${"echo $(".repeat(5000)}true${")".repeat(5000)}`],
  ["unclosed substitutions", "$(".repeat(200_000)],
  ["defaults", `echo ${"${a:-".repeat(200)}${"}".repeat(200)}`],
  ["wrappers", `${"nohup ".repeat(200)}true`],
  ["a script that runs itself", "echo 'sh s' > s; sh s"],
  ["an eval that repeats itself", "x='eval $x'; eval $x"],
])("too deep a nest of %s is past the limit", (_, command) => {
  expect(limitPassedBy(command)).toContain("levels of nesting");
});

test.each([
  ["a value that doubles", `x=a; ${"x=$x$x;".repeat(40)}`],
  ["options looked up for each operand", `rm ${long("-v ")} ${long("a ")}`],
  ["a long word in a loop", inLongLoop(`x=${long("a")}`)],
  ["a long test in a loop", inLongLoop(`[[ ${long("a")} ]]`)],
  ["a long here-document in a loop", inLongLoop(`: <<'E'\n${long("a")}\nE`)],
  ["long input to many commands", `{ ${inLongLoop("true")}; } <<< ${long("a")}`],
  ["a long folder in a loop", `cd ${long("a/")}; ${inLongLoop("git add .")}`],
  ["a long address given to many scripts", `export DB=mysql://${long("a")}; ${inLongLoop("./a")}`],
  ["source that is parsed again and again", `x='f() { ${long("a;")} }'; ${'eval "$x";'.repeat(30)}`],
  ["here-documents without number", `cat ${"<<a ".repeat(30_000)}`],
])("%s counts as work", (_, command) => {
  expect(limitPassedBy(command)).toContain("characters");
});

test("a trap that sets itself again comes to an end", () => {
  expect(limitPassedBy(`h='trap "$h" EXIT'; trap "$h" EXIT`)).toContain("commands");
});

test("a large file written through a here-document is within the limits", () => {
  const script = 'echo "$(dirname "$(pwd)")" ${x} << 1\n'.repeat(10_000);
  expect(summaries(effectsOf(`cat > big.sh <<'E'\n${script}E`))).toEqual(["write big.sh"]);
});

test.each([
  ["quoted brackets", long('$(: ")" ')],
  ["case patterns", long("$(case a in a) ")],
  ["text that only looks like a here-document", `: # <<'E'\n${long('$(: ")" ')}\nE`],
])("a nest behind %s is refused before it is parsed", (_, command) => {
  expect(limitPassedBy(command)).toContain("nested substitutions");
});
