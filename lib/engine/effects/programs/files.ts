import { posix } from "node:path";
import { hasUnknown, isLiteral, STAR, TOKEN } from "../marks";
import { anchor, homeOf, looksLikeFile } from "../paths";
import type { Call } from "../shell/call";
import { noteReplacement, rememberContent, writeContent, writtenContent } from "../shell/touch";
import { all, nothing, standsFor, when, writesOperands, type Behaviour, type Program } from "./program";

const isRecursive = (call: Call): boolean => call.has("-r", "-R", "--recursive");

function isFolder(call: Call, path: string): boolean {
  const { createdFolders, place } = call.frame.analysis;
  const absolute = call.locate(path);
  return (
    /(?:^|\/)\.{0,2}$/.test(path) ||
    createdFolders.has(absolute) ||
    ["/tmp", place.workspace, homeOf(place)].includes(absolute)
  );
}

/** Pairs each source of a copy, move or link with the path that it ends up at. */
export function destinations(
  call: Call,
  operands = call.operands,
  folder?: string,
): [source: string, target: string][] {
  const sources = folder === undefined ? operands.slice(0, -1) : operands;
  const target = folder ?? operands.at(-1) ?? "";
  const intoFolder = folder !== undefined || sources.length > 1 || isFolder(call, target);
  return sources.map((source) => {
    const name = posix.basename(source);
    return [source, intoFolder && name !== ".." ? anchor(hasUnknown(name) ? STAR : name, target) : target];
  });
}

/** Unlike `looksLikeFile`, this leaves out dotted names, many of which are folders. */
function hasExtension(name: string): boolean {
  return name.lastIndexOf(".") > 0 && !name.startsWith(".");
}

/** Only the disk knows whether `cp a.json conf` makes `conf` or `conf/a.json`, so both count. */
function transfers(each: (call: Call, source: string, target: string) => void): Behaviour {
  return (call) => {
    const pairs = destinations(call, call.operands, call.value("-t", "--target-directory"));
    const exact = call.has("-T", "--no-target-directory") ? call.operands.at(-1) : undefined;
    for (const [source, target] of pairs) {
      const content = writtenContent(call.frame, source);
      each(call, source, exact ?? target);
      const name = posix.basename(source);
      const mayBeFolder = exact === undefined && hasExtension(name) && !hasExtension(posix.basename(target));
      if (mayBeFolder && !target.startsWith("/dev/")) call.write(anchor(name, target));
      if (content !== undefined) rememberContent(call.frame, exact ?? target, content);
    }
  };
}

const copy = transfers((call, source, target) => {
  const recursive = isRecursive(call) || call.has("-a", "--archive");
  const isTemplate = /example|sample|template|dist|defaults/i.test(posix.basename(source));
  if (
    !isTemplate &&
    !call.has("-n", "--no-clobber") &&
    (source === "/dev/null" || /\.env[.\w]*$/.test(target))
  )
    noteReplacement(call.frame, target);
  call.read(source, recursive);
  call.write(target, recursive);
});

export const move = transfers((call, source, target) => {
  const recursive = !looksLikeFile(source) || posix.basename(source).startsWith(".");
  call.read(source, recursive);
  call.delete(source, recursive);
  call.write(target, recursive);
});

function remove(call: Call): void {
  // `rmdir /s /q` is the one of `cmd`.
  if (call.name === "rmdir" && call.args.some((word) => /^\/s$/i.test(word)))
    return call.run(["rd", ...call.args]);
  for (const path of call.operands) call.destroy(path, isRecursive(call));
}

function makeFolders(call: Call): void {
  for (const path of call.operands) {
    call.write(path);
    const { createdFolders, budget } = call.frame.analysis;
    // Once a folder exists, so do all above it.
    for (let folder = call.locate(path); !createdFolders.has(folder); folder = posix.dirname(folder)) {
      budget.countChars(folder.length);
      createdFolders.add(folder);
    }
  }
}

function makeTemporary(call: Call): void {
  const [template] = call.operands;
  const inTempFolder = template === undefined || call.has("-t", "--tmpdir");
  const folder = call.value("-p", "--tmpdir") ?? (inTempFolder ? "/tmp" : ".");
  const path = anchor(template ?? "tmp.XXXXXXXXXX", folder);
  call.write(path);
  call.frame.analysis.createdFolders.add(call.locate(path));
  call.print(`${path}\n`);
}

function changeAttributes(call: Call): void {
  // `chmod -x file` gives its mode in the shape of an option.
  const modeIsOption = call.name === "chmod" && call.args.some((word) => /^-[rwxst]+$/.test(word));
  const paths = modeIsOption || call.has("--reference") ? call.operands : call.operands.slice(1);
  const locksOut = /^(?:0?[0-6][0-7]{2}|0|[au]?-[rwx]*r[wx]*|a?=)$/.test(call.operands[0] ?? "");
  if (call.name === "chmod" && locksOut && call.has("-R", "--recursive"))
    call.unresolved("make every folder of a tree impossible to open, and lose its files' modes");
  for (const path of paths) {
    const content = writtenContent(call.frame, path);
    call.write(path, call.has("-R", "--recursive"));
    if (content !== undefined) rememberContent(call.frame, path, content);
  }
}

function list(call: Call): void {
  const paths = call.operands.length > 0 ? call.operands : ["."];
  for (const path of paths) call.list(path);
  if (call.name !== "ls" || call.has("-l", "-R")) return;
  call.print(
    paths
      .map((path) => (isLiteral(path) && !looksLikeFile(path) && !call.has("-d") ? `${STAR}\n` : `${path}\n`))
      .join(""),
  );
}

export const FILES: Program[] = [
  {
    names: "rm grm unlink rmdir srm",
    abbreviates: true,
    does: remove,
    examples: {
      "rm -rf node_modules": "delete -r node_modules",
      "/bin/rm a -vfr ~/b": "delete -r a, delete -r ~/b",
      "rm --rec -- -x": "delete -r -x",
      "rm .env": "delete .env, git.discard:.env",
      "rm prisma/dev.db": "delete prisma/dev.db, database.destroy:prisma/dev.db",
      "rm data/test.db .env.example": "delete data/test.db, delete .env.example",
      "rm *.log": "delete *.log",
      'rm -rf "$DIR"/*': "unresolved",
    },
  },
  {
    names: "rimraf del-cli trash trash-put",
    does: (call) => call.operands.forEach((path) => call.delete(path, true)),
    examples: { "rimraf dist": "delete -r dist" },
  },
  {
    names: "shred",
    valued: "-n -s --iterations --size",
    does: all(writesOperands, (call) =>
      call.operands.forEach((path) => path.startsWith("/dev/") || call.delete(path)),
    ),
    examples: { "shred -n 3 key": "write key, delete key", "shred /dev/sda": "disk.destroy:/dev/sda" },
  },
  {
    names: "cp",
    abbreviates: true,
    valued: "-t --target-directory -S --suffix",
    does: copy,
    examples: {
      "cp a b": "read a, write b",
      "cp -r src /tmp": "read -r src, write -r /tmp/src",
      "cp a.json .claude": "read a.json, write .claude, write .claude/a.json",
      "cp -t out a": "read a, write out/a",
    },
  },
  {
    names: "install",
    valued: "-t --target-directory -m --mode -o --owner -g --group",
    does: when("-d --directory", makeFolders, copy),
    examples: { "install -m 755 tool /usr/bin/": "read tool, write /usr/bin/tool" },
  },
  {
    names: "mv",
    valued: "-t --target-directory -S --suffix",
    does: move,
    examples: {
      "mv a.ts b.ts": "read a.ts, delete a.ts, write b.ts",
      "mv src ~": "read -r src, delete -r src, write -r ~/src",
    },
  },
  {
    names: "ln",
    valued: "-t --target-directory -S --suffix",
    does: (call: Call): void => {
      const folder = call.value("-t", "--target-directory") ?? (call.operands.length === 1 ? "." : undefined);
      for (const [source, link] of destinations(call, call.operands, folder)) {
        const isSymbolic = call.has("-s", "--symbolic");
        const target = isSymbolic && !call.has("-r") ? anchor(source, posix.dirname(link)) : source;
        call.write(link);
        // A hard link is a second name through which the file can be changed unseen.
        if (isSymbolic) call.frame.analysis.links.set(call.locate(link), call.locate(target));
        else call.write(source);
      }
    },
    examples: {
      "ln -s ../a.ts src/b.ts": "write src/b.ts",
      "ln -s ~/.ssh k && cat k/id": "write k, read k/id, read ~/.ssh/id",
    },
  },
  {
    names: "mkdir",
    valued: "-m --mode",
    does: makeFolders,
    examples: {
      "mkdir -p a/{b,c}": "write a/b, write a/c",
      "mkdir -p a/b; cd a; rm -r *": "write a/b, delete -r a/*",
    },
  },
  {
    names: "mktemp",
    valued: "-p --suffix",
    does: makeTemporary,
    examples: { 'd=$(mktemp -d); rm -r "$d"': "write /tmp/tmp.XXXXXXXXXX, delete -r /tmp/tmp.XXXXXXXXXX" },
  },
  {
    names: "touch truncate mkfifo fallocate dos2unix unix2dos",
    valued: "-d --date -r --reference -t -s --size -l --length",
    does: all(writesOperands, (call) => {
      if (call.name === "truncate") for (const path of call.operands) noteReplacement(call.frame, path);
    }),
    examples: {
      "truncate -s 0 app.log": "write app.log",
      "truncate -s 0 .env": "write .env, git.discard:.env",
    },
  },
  {
    names: "tee sponge",
    does: (call: Call): void => {
      for (const path of call.operands)
        writeContent(call.frame, path, call.stdin, call.has("-a", "--append"));
      call.print(call.stdin);
    },
    examples: { "echo x | tee -a ~/.profile /dev/null": "write ~/.profile" },
  },
  {
    names: "chmod chown chgrp chattr chflags",
    does: changeAttributes,
    examples: {
      "chmod -R 777 /etc": "write -r /etc",
      "chmod -R 000 .": "write -r ., unresolved",
      "chmod -x run.sh": "write run.sh",
      "chown me a": "write a",
    },
  },
  {
    names: "dd",
    does: (call: Call): void => {
      for (const operand of call.operands) {
        if (operand.startsWith("if=")) call.read(operand.slice(3));
        if (operand.startsWith("of=")) call.write(operand.slice(3));
      }
    },
    examples: {
      "dd if=a of=~/b": "read a, write ~/b",
      "dd if=/dev/zero of=/dev/nvme0n1": "disk.destroy:/dev/nvme0n1",
    },
  },
  {
    names: "ls eza exa tree du",
    valued: "-I --ignore --exclude --max-depth --sort --time-style",
    does: list,
    examples: {
      ls: "read .",
      "ls -la ~/Documents": "read ~/Documents",
      "ls -l .env": "read .",
      "ls *.o | xargs rm": "read ., delete *.o",
    },
  },
  {
    names: "stat file",
    valued: "-c --format --printf",
    does: (call) => call.operands.forEach((path) => path.includes("%") || call.list(path)),
    examples: { "stat -c %s src/a.ts": "read src" },
  },
  {
    names: "realpath readlink",
    does: (call) => call.operands.forEach((path) => call.print(`${call.locate(path)}\n`)),
    examples: { "rm $(realpath ../a)": "delete ~/a" },
  },
  {
    names: "dirname",
    does: (call) =>
      call.operands.forEach((path) =>
        call.print(`${hasUnknown(posix.basename(path)) ? path : posix.dirname(path)}\n`),
      ),
    examples: { "rm -r $(dirname src/a/b.ts)": "delete -r src/a" },
  },
  {
    names: "basename",
    does: (call: Call): void => {
      const [path = "", suffix] = call.operands;
      call.print(hasUnknown(posix.basename(path)) ? TOKEN : posix.basename(path, suffix));
    },
    examples: { "rm $(basename src/a.ts .ts).js": "delete a.js" },
  },
  {
    names: "gio",
    subcommands: { "trash remove": (call) => call.operands.forEach((path) => call.delete(path, true)) },
    examples: { "gio trash ~/a": "delete -r ~/a" },
  },
  {
    names: "rename prename",
    does: when("-n --nono --no-act", nothing, (call) =>
      call.operands.slice(call.operands[0]?.includes("/") ? 1 : 2).forEach((path) => call.write(path)),
    ),
    examples: { "rename s/a/b/ ~/*.jpg": "write ~/*.jpg", "rename .htm .html a.htm": "write a.htm" },
  },
  {
    names: "setfacl",
    valued: "-m --modify -x --remove --set",
    does: (call) => call.operands.forEach((path) => call.write(path, isRecursive(call))),
    examples: { "setfacl -R -m u:app:rwx /srv": "write -r /srv" },
  },
  {
    names: "ditto",
    does: standsFor("cp", "-r"),
    examples: { "ditto a /opt/b": "read -r a, write -r /opt/b" },
  },
];
