import { describe } from "vitest";
import { testExamples } from "../testing/examples";

describe("a program is known by its name", () =>
  testExamples({
    "/usr/bin/RM.exe a": "delete a",
    "${RM:-rm} a": "delete a",
    '"$(command -v git)" push': "git.push",
    "$SUDO rm /srv/a": "opaque, delete /srv/a",
    "$EDITOR deploy.md": "opaque",
    "./build.sh --clean": "opaque",
  }));

describe("options, in any order and spelling", () =>
  testExamples({
    "rm a -f -R": "delete -r a",
    "rm --recur a": "delete -r a",
    "rm -- -r": "delete -r",
    "cp -tout a": "read a, write out/a",
    "cp a --target-directory=out": "read a, write out/a",
    "npm publish --dry-run=false": "package.publish",
    "git push --help": "",
    "shutdown -h": "system.configure:shutdown",
  }));

describe("an unfamiliar option does not hide the subcommand after its value", () =>
  testExamples({
    "npm -w web publish": "opaque, package.publish",
    "helm --kubeconfig k --burst-limit 5 uninstall web": "opaque, infrastructure.destroy:web",
    "cargo +nightly publish": "opaque, package.publish",
    "cargo run publish": "opaque",
  }));

describe("wrappers", () =>
  testExamples({
    "sudo -E env A=1 nice -n 5 timeout 9 nohup rm a": "system.elevate, delete a",
    "sh -c \"bash -c 'eval rm a'\"": "delete a",
    "env -C src true; rm a": "delete a",
    "echo a b | xargs -n1 sh -c 'rm \"$0\"'": "delete a, delete b",
    "find . -name '*.o' -exec sh -c 'rm \"$1\"' _ {} ';'": "read ., delete **/*.o",
    "ssh web rm -r /tmp/a": "GET web, remote.execute:web",
    "ssh web 'rm -r ~/a'": "GET web, remote.execute:web, unresolved",
  }));
