import fc from "fast-check";
import { PROGRAMS } from "../programs";
import { words } from "../programs/program";

type Rewrite = (text: string) => string;

const SYNTAX =
  words(`; & && || | |& ( ) { } $( \` ' " \\ \${ $(( )) (( [[ ]] < > >> << <<< <( 2>&1 # ! = * ? [ ] ~ , ..
  if then else fi for in do done while case esac ;; function f() f x=a x=( $x \${x:-a} \${x%/*} "$@" $1 {a,b} {1..3}
  - -- -r -f -c -e -n -o -exec {} + / . a a/b.c E https://a.example/ a@b:c \uFDD0 \uFDD7 \uFDDB é`);
const NAMES = PROGRAMS.flatMap(({ names }) => words(names));
export const EXAMPLES: string[] = PROGRAMS.flatMap(({ examples }) => Object.keys(examples));

const fragment = fc.oneof(
  fc.constantFrom(...SYNTAX),
  fc.constantFrom(...SYNTAX, " ", "\n"),
  fc.constantFrom(...NAMES),
);
export const soup: fc.Arbitrary<string> = fc
  .array(fc.tuple(fragment, fc.constantFrom(" ", " ", "")), { maxLength: 30, size: "max" })
  .map((pieces) => pieces.flat().join(""));
export const damagedExample: fc.Arbitrary<string> = fc
  .tuple(fc.constantFrom(...EXAMPLES), fc.nat(), fc.nat(2), fc.array(fragment, { maxLength: 3 }))
  .map(([example, at, removed, added]) => {
    const parts = example.split(" ");
    return parts.toSpliced(at % (parts.length + 1), removed, ...added).join(" ");
  });

const quoted: Rewrite = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** Each runs the command that it is given. */
export const SURROUNDINGS: Rewrite[] = [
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

/** Each spells a word differently, with the same value. */
export const QUOTINGS: Rewrite[] = [
  (word) => word,
  quoted,
  (word) => `"${word}"`,
  (word) => `$'${word}'`,
  (word) => word.replace(/./g, "\\$&"),
  (word) => `${word.slice(0, 1)}""${word.slice(1)}`,
  (word) => `"$(printf %s ${word})"`,
];
