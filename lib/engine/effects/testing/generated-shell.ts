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
  (command: string): string => `true; ${command}`,
  (command: string): string => `${command}\ntrue`,
  (command: string): string => `true && { ${command}\n} || true`,
  (command: string): string => `( ${command}\n) &`,
  (command: string): string => `{ ${command}\n} | cat`,
  (command: string): string => `echo "$( ${command}\n)"`,
  (command: string): string => `if false; then :; else ${command}\nfi`,
  (command: string): string => `for turn in 1 2; do ${command}\ndone`,
  (command: string): string => `while true; do ${command}\ndone`,
  (command: string): string => `case a in *) ${command}\n;; esac`,
  (command: string): string => `step${command.length}() { ${command}\n}; step${command.length}`,
  (command: string): string => `eval ${quoted(command)}`,
  (command: string): string => `bash -c ${quoted(command)}`,
  (command: string): string => `sudo env A=1 timeout 5 sh -ec ${quoted(command)}`,
  (command: string): string => `printf %s ${quoted(command)} | sh`,
  (command: string): string => `sh <<'END${command.length}'\n${command}\nEND${command.length}`,
];

/** Each spells a word differently, with the same value. */
export const QUOTINGS: Rewrite[] = [
  (word: string): string => word,
  quoted,
  (word: string): string => `"${word}"`,
  (word: string): string => `$'${word}'`,
  (word: string): string => word.replace(/./g, "\\$&"),
  (word: string): string => `${word.slice(0, 1)}""${word.slice(1)}`,
  (word: string): string => `"$(printf %s ${word})"`,
];
