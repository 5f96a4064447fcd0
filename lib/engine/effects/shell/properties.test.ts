import fc from "fast-check";
import { expect, test } from "vitest";
import { effectSchema } from "../effect";
import { isLiteral } from "../marks";
import { PROGRAMS } from "../programs";
import { words } from "../programs/program";
import { effectsOf, summaries } from "../testing/summarise";

const RUNS = { seed: 7340, numRuns: 1500 };

const SYNTAX =
  words(`; & && || | |& ( ) { } $( \` ' " \\ \${ $(( )) (( [[ ]] < > >> << <<< <( 2>&1 # ! = * ? [ ] ~ , ..
  if then else fi for in do done while case esac ;; function f() f x=a x=( $x \${x:-a} \${x%/*} "$@" $1 {a,b} {1..3}
  - -- -r -f -c -e -n -o -exec {} + / . a a/b.c E https://a.example/ a@b:c \uFDD0 \uFDD7 \uFDDB é`);
const NAMES = PROGRAMS.flatMap(({ names }) => words(names));
const EXAMPLES = PROGRAMS.flatMap(({ examples }) => Object.keys(examples));

const fragment = fc.oneof(
  fc.constantFrom(...SYNTAX),
  fc.constantFrom(...SYNTAX, " ", "\n"),
  fc.constantFrom(...NAMES),
);
const soup = fc
  .array(fc.tuple(fragment, fc.constantFrom(" ", " ", "")), { maxLength: 30, size: "max" })
  .map((pieces) => pieces.flat().join(""));
const damagedExample = fc
  .tuple(fc.constantFrom(...EXAMPLES), fc.nat(), fc.nat(2), fc.array(fragment, { maxLength: 3 }))
  .map(([example, at, removed, added]) => {
    const parts = example.split(" ");
    return parts.toSpliced(at % (parts.length + 1), removed, ...added).join(" ");
  });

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

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

const SURROUNDINGS = [
  (command) => `true; ${command}`,
  (command) => `${command}\ntrue`,
  (command) => `true && { ${command}\n} || true`,
  (command) => `( ${command}\n) &`,
  (command) => `{ ${command}\n} | cat`,
  (command) => `echo "$( ${command}\n)"`,
  (command) => `if false; then :; else ${command}\nfi`,
  (command) => `for turn in 1 2; do ${command}\ndone`,
  (command) => `while true; do ${command}\ndone`,
  (command) => `case a in *) ${command}\n;; esac`,
  (command) => `step${command.length}() { ${command}\n}; step${command.length}`,
  (command) => `eval ${quoted(command)}`,
  (command) => `bash -c ${quoted(command)}`,
  (command) => `sudo env A=1 timeout 5 sh -ec ${quoted(command)}`,
  (command) => `printf %s ${quoted(command)} | sh`,
  (command) => `sh <<'END${command.length}'\n${command}\nEND${command.length}`,
];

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

const QUOTINGS = [
  (word) => word,
  quoted,
  (word) => `"${word}"`,
  (word) => `$'${word}'`,
  (word) => word.replace(/./g, "\\$&"),
  (word) => `${word.slice(0, 1)}""${word.slice(1)}`,
  (word) => `"$(printf %s ${word})"`,
];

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
