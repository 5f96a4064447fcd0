import { describe } from "vitest";
import { testExamples } from "../testing/examples";

describe("quoting", () =>
  testExamples({
    "r''m \"a b\" c\\ d": "delete a b, delete c d",
    "\\rm a": "delete a",
    "$'\\x72m' a": "delete a",
    "rm '$HOME'": "delete $HOME",
    "x='a b'; rm $x": "delete a, delete b",
    "x='a b'; rm \"$x\"": "delete a b",
    "IFS=,; x=a,b; rm $x": "delete a, delete b",
    'rm ""': "",
  }));

describe("the tilde", () =>
  testExamples({
    "rm ~/a $HOME/b ${HOME}/c": "delete ~/a, delete ~/b, delete ~/c",
    "rm ~ann/a ~root/b": "delete /home/ann/a, delete /root/b",
    "rm '~ann' a~": "delete ~ann, delete a~",
    "cd src; rm ~+/a ~-/b": "delete src/a, delete b",
    "x=~/a; rm $x": "delete ~/a",
  }));

describe("globs", () =>
  testExamples({
    "rm src/*.o ?.c [ab].h": "delete src/*.o, delete ?.c, delete [ab].h",
    "rm -r !(keep)": "delete -r *",
    'for f in *.js; do mv "$f" "${f%.js}.ts"; done': "read *.js, delete *.js, write *.ts",
  }));

describe("braces", () =>
  testExamples({
    "rm {a,b{c,d}}.o": "delete a.o, delete bc.o, delete bd.o",
    "cp a{,.bak}": "read a, write a.bak",
    "rm f{08..10} {x..y}": "delete f08, delete f09, delete f10, delete x, delete y",
    "touch f{1..999999}": "write f*",
    "rm '{a,b}' {c}": "delete {a,b}, delete {c}",
    "rm {~,b}": "delete ~, delete b",
    "{rm,a}": "delete a",
  }));

describe("parameter operators", () =>
  testExamples({
    "p=src/a.test.ts; rm ${p##*/} ${p%%.*} ${p#src/}x": "delete a.test.ts, delete src/a, delete a.test.tsx",
    "p=a-b-c; rm ${p/-/_} ${p//-/_}": "delete a_b-c, delete a_b_c",
    "x=a; rm ${x:-b} ${x:+c} ${x:?}": "delete a, delete c",
    "x=; : ${x:=a}; rm $x": "delete a",
    "touch ${OUT:-build}/a": "write build/a",
    "rm -r ${OUT:-build}": "unresolved",
    "x=a; rm ${x^^}": "unresolved",
    "x=a; rm ${!x}": "unresolved",
  }));

describe("substitutions run wherever they stand", () =>
  testExamples({
    ': "$(rm a)" `rm b` <(rm c) >(rm d)': "delete a, delete b, delete c, delete d",
    ": ${x:-$(rm a)} ${x/$(rm b)/$(rm c)} ${x[$(rm d)]} ${x:$(rm e)}":
      "delete a, delete b, delete c, delete d, delete e",
    ": $(($(rm a) + 1)); (($(rm b))); [[ $(rm c) ]]": "delete a, delete b, delete c",
    "x=$(rm a) y=($(rm b)) z[$(rm c)]=1": "delete a, delete b, delete c",
    ": {x,$(rm a)} [$(rm b)]": "delete a, delete b",
    "echo '$(rm a)' \\$\\(rm b\\)": "",
    "rm $(echo a `echo b`)": "delete a, delete b",
    "rm $(<list)": "read list, unresolved",
  }));

describe("characters that the analyser uses as marks cannot be forged", () =>
  testExamples({
    "kill \uFDD5": "process.kill",
    "kill $'\\uFDD5'": "process.kill",
    "rm -r \uFDD4": "unresolved",
  }));
