import { namesCredential } from "../credentials";
import {
  ANY_PATH,
  asPattern,
  derivedFrom,
  DOWNLOAD,
  hasWildcard,
  isLiteral,
  OWN_PROCESS,
  SECRET,
  TOKEN,
  withoutForgedMarks,
} from "../marks";
import { patchedFiles, UNCOMMITTED_DIFF } from "../patch";
import { anchor, looksLikeFile } from "../paths";
import type { Call } from "../shell/call";
import {
  all,
  prints,
  readsOperands,
  readsValuesOf,
  when,
  worksInValueOf,
  writesOperands,
  writesValuesOf,
  type Program,
} from "./program";

/** What a filter is given: its files' content, or else standard input. */
export function inputOf(call: Call, paths = call.operands): string {
  return paths.length > 0 ? paths.map((path) => call.content(path)).join("") : call.stdin;
}

/** A filter that keeps some of its lines is taken to keep them all. */
function selectsLines(call: Call): void {
  call.print(inputOf(call));
}

function reshapes(call: Call): void {
  call.print(derivedFrom(inputOf(call)));
}

function search(call: Call): void {
  const hasPatternOption = call.has("-e", "--regexp", "-f", "--file", "--files");
  const patterns = hasPatternOption ? call.values("-e", "--regexp") : call.operands.slice(0, 1);
  const named = call.operands.slice(hasPatternOption ? 0 : 1);
  const isGrep = call.name.endsWith("grep");
  const recursive = isGrep
    ? call.has("-r", "-R", "--recursive", "--dereference-recursive")
    : named.length > 0 || call.stdin === "";
  const paths = named.length === 0 && recursive ? ["."] : named;
  const isTree = (path: string): boolean =>
    recursive && (!looksLikeFile(path) || /(?:^|\/)\.[^./]+$/.test(path));
  if (call.has("-q", "--quiet", "-c", "--count")) call.showNoContent();
  for (const path of paths) call.read(path, isTree(path));
  // A search that is aimed at certain files reads those, though they be hidden or ignored.
  const aimedAt = call.has("--files")
    ? []
    : call.values(...(isGrep ? ["--include"] : ["-g", "--glob", "--iglob"]));
  for (const glob of aimedAt.filter(
    (each) => /(?:^|\/)\.[a-z]|\.(?:pem|key)$/.test(each) && !each.startsWith("!"),
  )) {
    for (const path of paths.filter(isTree))
      call.read(`${path}/${asPattern(glob.replace(/^(?:\*\*)?\//, ""))}`);
  }

  if (call.has("-q", "--quiet")) call.print("");
  else if (call.has("-c", "--count")) call.print(TOKEN);
  else if (call.has("-l", "--files-with-matches", "--files") || (isGrep && call.has("-L"))) {
    for (const path of paths) call.print(`${isTree(path) ? anchor(ANY_PATH, path) : path}\n`);
  } else if (paths.length === 0 && !call.has("-o")) {
    const keepsSecrets =
      call.has("-v", "--invert-match") || patterns.some((pattern) => namesCredential(pattern));
    call.print(keepsSecrets ? call.stdin : call.stdin.replaceAll(SECRET, derivedFrom("")));
  }
}

function base64(call: Call): void {
  const input = inputOf(call, [...call.operands, ...call.values("-i")]);
  if (input.includes(SECRET)) return call.print(SECRET);
  if (!call.has("-d", "-D", "--decode") || !isLiteral(input)) return call.print(derivedFrom(input));
  try {
    call.print(withoutForgedMarks(atob(input)));
  } catch {
    call.print(derivedFrom(input));
  }
}

function query(call: Call): void {
  // `--arg name value` takes two words, of which the parser has taken one.
  const paired = new Set(
    call.args.flatMap((word, at) => (/^--arg(?:json)?$/.test(word) ? [call.args[at + 2]] : [])),
  );
  const operands = call.operands.filter((word) => !paired.has(word) && word !== "eval" && word !== "e");
  const paths = call.has("--args", "--jsonargs") ? [] : operands.slice(call.has("-f", "--from-file") ? 0 : 1);
  call.print(derivedFrom(inputOf(call, paths)));
  if (call.has("-i", "--inplace", "--in-place")) paths.forEach((path) => call.write(path));
}

/** Applies a patch whose text may or may not be known. */
export function applyPatch(call: Call, patch: string, strip: number): void {
  if (call.has("-R", "--reverse") && call.stdin.includes(UNCOMMITTED_DIFF)) call.can("git.discard");
  const files = patchedFiles(patch, strip);
  for (const { access, path } of files) call[access === "delete" ? "destroy" : access](path);
  if (files.length > 0) return;
  if (!call.isInWorkspace(".")) call.write(".", true);
  call.opaque(patch.includes(DOWNLOAD) ? "a downloaded patch" : "a patch from a file");
}

function patch(call: Call): void {
  const [original, patchFile = call.value("-i", "--input")] = call.operands;
  const text = patchFile === undefined ? call.stdin : call.content(patchFile);
  if (call.has("--dry-run")) return;
  if (original === undefined) applyPatch(call, text, Number(call.value("-p", "--strip") ?? 1));
  else call.write(call.value("-o", "--output") ?? original);
}

export const TEXT: Program[] = [
  {
    names: "cat tac less more bat zcat zless bzcat xzcat pv",
    does: selectsLines,
    examples: { "cat a - b": "read a, read b" },
  },
  {
    names: "head tail",
    valued: "-n --lines -c --bytes -s --pid",
    does: (call) =>
      call.print(
        inputOf(
          call,
          call.operands.filter((word) => !/^\+\d+$/.test(word)),
        ),
      ),
    examples: { "tail -n 50 -f app.log": "read app.log", "head -20 .env": "read .env" },
  },
  {
    names: "sort shuf",
    valued: "-k --key -t --field-separator -o --output -S -T",
    does: all(selectsLines, writesValuesOf("-o --output")),
    examples: { "sort -t , -k 2 -o b a": "read a, write b" },
  },
  {
    names: "uniq xxd",
    valued: "-f -s -w -l -g -cols",
    does: (call: Call): void => {
      const [input, output] = call.operands.filter((word) => !/^\d+$/.test(word));
      const text = inputOf(call, input === undefined ? [] : [input]);
      call.print(call.name === "uniq" ? text : derivedFrom(text));
      if (output !== undefined) call.write(output);
    },
    examples: { "uniq -c a b": "read a, write b" },
  },
  {
    names: "cut paste",
    valued: "-d --delimiter --delimiters -f --fields -c --characters -b",
    does: all((call) => {
      // Of a settings file, this shows only the names.
      if (call.value("-d") === "=" && call.value("-f") === "1") call.showNoContent();
    }, reshapes),
    examples: { "cut -d / -f 2 a": "read a" },
  },
  {
    names: "nl fold fmt expand column od hexdump strings rev comm join iconv",
    valued: "-b -w -s -t -v -n -A -j -N -f",
    does: (call) =>
      call.print(
        derivedFrom(
          inputOf(call, [...call.operands, ...call.values("-t", "-v", "-n", "-s").filter(looksLikeFile)]),
        ),
      ),
    examples: { "nl -ba src/a.py": "read src/a.py", "column -t .env": "read .env" },
  },
  {
    names: "wc md5 md5sum sha1sum sha256sum sha512sum shasum cksum b2sum",
    valued: "-a",
    does: all((call) => call.showNoContent(), readsOperands, prints(`${TOKEN}\n`)),
    examples: { "wc -l a b": "read a, read b" },
  },
  {
    names: "tr envsubst pbcopy xclip",
    does: (call) =>
      call.print(
        call.name === "tr" && (hasWildcard(call.stdin) || call.stdin.includes(OWN_PROCESS))
          ? call.stdin
          : derivedFrom(call.stdin),
      ),
    examples: { "tr / _ < a": "read a" },
  },
  {
    names: "base64",
    valued: "-w -b -i -o",
    does: all(base64, writesValuesOf("-o")),
    examples: {
      "echo cm0gYQ== | base64 -d | sh": "delete a",
      "echo $API_TOKEN | base64": "secret.read:environment variables",
    },
  },
  {
    names: "diff cmp colordiff sdiff",
    valued: "-U -C -x --exclude -I --label -W",
    does: (call) => call.operands.forEach((path) => call.read(path, call.has("-r", "--recursive"))),
    examples: { "diff -u a <(sort b)": "read a, read b" },
  },
  {
    names: "grep egrep fgrep zgrep",
    valued:
      "-e --regexp -f --file -m --max-count -A -B -C --context --after-context --before-context --include --exclude --exclude-dir -d",
    does: all(search, readsValuesOf("-f --file")),
    examples: {
      'grep -rn "rm -rf /" src': "read -r src",
      "env | grep -v PATH": "secret.read:environment variables",
      "grep -A 3 -e x .env": "read .env",
      "grep -rl old src | xargs sed -i s/old/new/": "read -r src, read src/**/*, write src/**/*",
    },
  },
  {
    names: "rg ag ack",
    valued:
      "-e --regexp -f --file -m --max-count -A -B -C --context -g --glob --iglob -t --type -T --type-not -r --replace -j -M --max-depth --sort --color",
    does: all(search, readsValuesOf("-f --file")),
    examples: { "rg -t ts TODO": "read -r .", "echo a | rg a": "", "rg -g .env KEY": "read -r ., read .env" },
  },
  {
    names: "jq yq gojq",
    valued: "--arg --argjson --slurpfile --rawfile --indent -o -I",
    does: all(query, (call) => {
      if (/^(?:env|\$ENV)$/.test(call.operands[0] ?? "")) call.print(SECRET);
    }),
    examples: {
      "jq -n env": "secret.read:environment variables",
      "jq --arg p /etc .name a.json": "read a.json",
      "yq -i '.a = 1' c.yml": "read c.yml, write c.yml",
    },
  },
  {
    names: "split csplit",
    valued: "-l -b -n -a -C -f",
    does: (call: Call): void => {
      call.read(call.operands[0] ?? "-");
      call.write(
        call.name === "split" ? `${call.operands[1] ?? "x"}${TOKEN}` : `${call.value("-f") ?? "xx"}${TOKEN}`,
      );
    },
    examples: { "split -l 10 a /tmp/part": "read a, write /tmp/part*" },
  },
  {
    names: "sd",
    valued: "-f --flags -n",
    does: (call: Call): void => {
      const paths = call.operands.slice(2);
      call.print(derivedFrom(inputOf(call, paths)));
      if (!call.has("-p", "--preview")) paths.forEach((path) => call.write(path));
    },
    examples: { "sd old new a": "read a, write a" },
  },
  {
    names: "patch",
    valued: "-p --strip -i --input -d --directory -o --output -F",
    does: all(worksInValueOf("-d --directory"), patch),
    examples: {
      "patch -p1 <<E\n--- a/src/a.c\n+++ b/src/a.c\nE": "write src/a.c",
      "patch a.c fix.diff": "read fix.diff, write a.c",
    },
  },
  {
    names: "apply_patch applypatch",
    does: (call) => applyPatch(call, call.operands[0] ?? call.stdin, 1),
    examples: {
      "apply_patch <<E\n*** Begin Patch\n*** Delete File: a\n*** Add File: b\n*** End Patch\nE":
        "delete a, write b",
    },
  },
  {
    names: "vi vim nvim nano ed ex emacs",
    valued: "-c -u --cmd",
    does: when("-R", readsOperands, all(readsOperands, writesOperands)),
    examples: { "vim -c wq ~/.zshrc": "read ~/.zshrc, write ~/.zshrc" },
  },
];
