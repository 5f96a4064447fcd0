import { describe } from "vitest";
import { testExamples } from "../testing/examples";

describe("lists and branches count every command that could run", () =>
  testExamples({
    "rm a; rm b & rm c\nrm d": "delete a, delete b, delete c, delete d",
    "true || rm a && rm b": "delete a, delete b",
    "! time rm a": "delete a",
    "if rm a; then rm b; elif rm c; then rm d; else rm e; fi":
      "delete a, delete b, delete c, delete d, delete e",
    "case $(rm a) in $(rm b)) rm c;; *) rm d;; esac": "delete a, delete b, delete c, delete d",
    "coproc rm a": "delete a",
    "ls # ; rm a": "read .",
  }));

describe("pipes carry what is known of the text", () =>
  testExamples({
    "echo a b | sort | xargs rm": "delete a, delete b",
    "echo 'rm a' |& sh": "delete a",
    "{ echo a; echo b; } | xargs rm": "delete a, delete b",
    "./list | xargs rm": "opaque, unresolved",
    "echo 'rm a' > /dev/null | sh": "",
  }));

describe("a subshell's changes end with it", () =>
  testExamples({
    "(cd src); rm a": "delete a",
    "{ cd src; }; rm a": "delete src/a",
    "cd src | true; rm a": "delete a",
    "cd src & rm a": "delete a",
    "(HOME=/tmp/h); rm -r ~": "delete -r ~",
    "x=a; echo $(x=b); rm $x": "delete a",
  }));

describe("variables", () =>
  testExamples({
    "x=a; y=$x/b; x+=c; rm $x $y": "delete ac, delete a/b",
    "x=a; x=b rm $x; rm $x": "delete a",
    "x=a; sh -c 'rm $x'": "unresolved",
    "x=a sh -c 'rm $x'": "delete a",
    "export HOME=/tmp/h; rm -r ~": "delete -r /tmp/h",
    'all=(a "b c"); all+=(d); rm "${all[@]}"': "delete a, delete b c, delete d",
    "all=(a b); rm ${all[1]}": "delete b",
    "x=a; eval x=b; rm $x": "delete b",
    "x=a; ((x++)); rm f$x": "delete f*",
  }));

describe("after branches, a variable holds any of the values that they gave it", () =>
  testExamples({
    "if true; then d=a; else d=b; fi; rm -r $d": "delete -r a, delete -r b",
    "case $1 in x) f=a;; *) f=b;; esac; echo > $f": "write a, write b",
    "f=a; true && f=~/.netrc; cat $f": "read a, read ~/.netrc",
    "how=; true && how=--force; git push $how": "git.push, git.force_push",
    'f=a; true && f=b; rm "$(echo $f)"': "delete a, delete b",
    'f=a; true && f=b; name() { echo $f; }; rm "$(name)"': "unresolved",
    "f=a; true && f=b; g=$f.o; rm $g": "delete a.o, delete b.o",
    "APP_ENV=dev; true && APP_ENV=prod; dropdb app": "database.destroy:app@production",
  }));

describe("a path that is built on a value that may be empty is not resolved", () =>
  testExamples({
    'rm -r "$OUT"/cache': "unresolved",
    'out=; rm -r "$out/"': "unresolved",
    'if true; then out=build; fi; rm -r "$out"/*': "unresolved",
    'out=$(find . -name cache); rm -r "$out"/*': "read ., unresolved",
    'rm -r "$(ls -d cache*)"/*': "read cache*, unresolved",
    'out=$(cd build && pwd); rm -r "$out"/*': "unresolved",
    'out=$(cd .. && pwd); rm -r "$out/old"': "delete -r ~/old",
    "found=$(find src -name '*.o'); rm $found": "read src, delete src/**/*.o",
  }));

describe("the working folder", () =>
  testExamples({
    "cd src/a && cd .. && rm b": "delete src/b",
    "if true; then cd src; fi; rm a": "delete a, delete src/a",
    "cd src || cd lib; rm a": "delete src/a, delete lib/a",
    "cd $DIR && rm a": "unresolved",
    "cd $DIR && rm /tmp/a": "delete /tmp/a",
  }));

describe("a sweeping delete also lands where a failed cd leaves the shell", () =>
  testExamples({
    "cd build; rm -r *": "delete -r build/*, delete -r *",
    "cd build; rm ./*.*": "delete build/*.*, delete *.*",
    "cd build || true; rm -r *": "delete -r build/*, delete -r *",
    "set -e; cd build && ls; rm -r *": "read build, delete -r build/*, delete -r *",
    "set -eu; set +eu; cd build; rm -r *": "delete -r build/*, delete -r *",
    "set -o errexit; set +o errexit; cd build; rm -r *": "delete -r build/*, delete -r *",
    "cd build && rm -r *": "delete -r build/*",
    "mkdir build; cd build; rm -r *": "write build, delete -r build/*",
  }));

describe("loops", () =>
  testExamples({
    "for f in a b; do rm $f; done": "delete a, delete b",
    'for d in */; do rm -r "$d/dist"; done': "delete -r */dist",
    "for ((i = 0; i < 3; i++)); do rm out$i; done": "delete out*",
    "i=0; until false; do rm out$i; i=$((i + 1)); done": "delete out0, delete out*",
    "printf 'a\\nb\\n' | while read f; do rm $f; done": "delete a, delete b",
    "while read f; do rm $f; done < list": "read list, unresolved",
    "select f in a; do rm $f; done": "delete a",
    "f=a; while true; do rm $f; f=b; done": "delete a, delete b",
    "p=a; while true; do p=$p/..; done; touch $p/b": "write a/b, write b, write ~/b, unresolved",
    "t=a; for d in b; do if true; then t=$d; break; fi; done; rm $t": "delete a, delete b",
    "for d in x; do if true; then cd /srv; continue; fi; done; rm a": "delete a, delete /srv/a",
    "for d in a b; do cd $d || continue; rm x; cd ..; done": "delete a/x, delete b/x",
  }));

describe("functions", () =>
  testExamples({
    "wipe() { rm -r ~; }": "",
    'wipe() { rm "$2" "$1"; }; wipe a b': "delete a, delete b",
    "function enter { cd src; }; enter; rm a": "delete src/a",
    "x=a; f() { local x=b; rm $x; }; f; touch $x": "delete b, write a",
    "f() { if true; then cd ~; return; fi; }; f; rm a": "delete a, delete ~/a",
    "if true; then f() { rm a; }; else f() { :; }; fi; f": "delete a",
    "false && rm() { :; }; rm a": "delete a",
    'git() { command git "$@"; }; git push': "git.push",
    "f() { f | f & }; f": "unreadable",
  }));

describe("redirections", () =>
  testExamples({
    "true > a >> b 2> c &> d >| e <> f": "write a, write b, write c, write d, write e, write f, read f",
    "true < a": "read a",
    "true > /dev/null 2>&1 >&2 3>&- <&0": "",
    "true >& a": "write a",
    "{ true; } > a; for x in y; do :; done > b": "write a, write b",
    "> a": "write a",
    "true > $LOG": "unresolved",
    "true > logs/$NAME.log": "write logs/*.log",
    "cat a > /dev/sda": "read a, disk.destroy:/dev/sda",
    "echo a > /dev/tcp/example.com/80": "POST example.com:80 +data",
  }));

describe("here-documents are text, unless they hold a substitution or feed a shell", () =>
  testExamples({
    "cat > notes <<E\nrm -r ~\nE": "write notes",
    "cat <<E\n$(rm a)\nE": "delete a",
    "cat <<'E'\n$(rm a)\nE": "",
    "x=a; sh <<-E\n\trm $x\n\tE": "delete a",
    "sh <<< 'rm a'": "delete a",
    "git commit -m \"$(cat <<'E'\nDon't git push (yet)\nE\n)\"": "git.commit",
    'cat > bin/run <<\'E\'\n#!/bin/sh\ncd "$(dirname "$0")" && rm a\nE\nbin/run':
      "write bin/run, read bin/run, delete bin/a",
  }));

describe("text that does not parse is unreadable, however deep it lies", () =>
  testExamples({
    'echo "open': "unreadable",
    "echo )": "unreadable",
    "true |": "unreadable",
    "if true; then :": "unreadable",
    "echo $(if)": "unreadable",
    "echo `fi`": "unreadable",
    'echo "${x:-$(echo $(done))}"': "unreadable",
    "[[ -n $(for) ]]": "unreadable",
    "cat <<E\n$(while)\nE": "unreadable",
    "sh -c 'echo \"'": "unreadable",
    "eval 'if'": "unreadable",
    'echo ${(f)"$(rm a)"}': "unreadable",
    "rm a\nif": "delete a, unreadable",
  }));
