import type { Call } from "../shell/call";
import { parseArguments } from "../shell/options";
import { byPhrase, can, words, type Program } from "./program";

const TAR_VALUED = "-f --file -C --directory -T --files-from -X --exclude --strip-components --transform -I";
const TAR_GRAMMAR = {
  valued: new Set(words(TAR_VALUED)),
  attached: new Set<string>(),
  wholeWords: false,
  stopsAtOperand: false,
};

/** An archive's names are not known, so unpacking one into the workspace itself says nothing about its files. */
function unpackInto(call: Call, folder: string): void {
  if (call.locate(folder) === call.frame.analysis.place.workspace) call.opaque(`${call.name} on an archive`);
  else call.write(folder, true);
}

function tar(call: Call): void {
  // The old style leaves out the dash: `tar czf a.tgz src`.
  const [first = "", ...rest] = call.args;
  if (/^[a-zA-Z]+$/.test(first)) {
    const takesValue = (flag: string): boolean => TAR_GRAMMAR.valued.has(flag);
    const flags = [...new Set(first)].map((letter) => `-${letter}`);
    const valued = flags.filter(takesValue).flatMap((flag, at) => [flag, rest[at] ?? ""]);
    const args = [...flags.filter((flag) => !takesValue(flag)), ...valued, ...rest.slice(valued.length / 2)];
    call.enter(args, parseArguments(args, TAR_GRAMMAR), false);
  }
  const archive = call.value("-f", "--file") ?? "-";
  const folder = call.value("-C", "--directory");
  if (!call.has("-c", "--create", "-r", "--append", "-u", "--update")) {
    call.read(archive);
    if (call.has("-x", "--extract", "--get") && !call.has("-O", "--to-stdout"))
      unpackInto(call, folder ?? ".");
    return;
  }
  call.write(archive);
  call.workIn(folder);
  for (const path of call.operands) {
    call.read(path, true);
    if (call.has("--remove-files")) call.delete(path, true);
  }
}

const EXTENSIONS: Record<string, string> = {
  gzip: ".gz",
  pigz: ".gz",
  bzip2: ".bz2",
  xz: ".xz",
  zstd: ".zst",
};

function compress(call: Call): void {
  const extension = call.has("-d", "--decompress") ? undefined : EXTENSIONS[call.name];
  for (const path of call.operands) {
    call.read(path);
    if (call.has("-c", "--stdout", "-t", "--test", "-l", "--list")) continue;
    call.write(extension === undefined ? path.replace(/\.\w+$/, "") : path + extension);
    if (!call.has("-k", "--keep") && !call.name.endsWith("zstd")) call.delete(path);
  }
}

function sevenZip(call: Call): void {
  const [verb = "", archive = "-", ...paths] = call.operands;
  if (!/^(?:a|u|d|rn)$/.test(verb)) {
    call.read(archive);
    const folder = call.args.find((word) => word.startsWith("-o"))?.slice(2);
    if (/^[xe]$/.test(verb) && !call.has("-so")) unpackInto(call, folder ?? ".");
    return;
  }
  call.write(archive);
  for (const path of /^[au]$/.test(verb) ? paths : []) {
    call.read(path, true);
    if (call.has("-sdel")) call.delete(path, true);
  }
}

export const ARCHIVES: Program[] = [
  {
    names: "tar gtar bsdtar",
    valued: TAR_VALUED,
    does: tar,
    examples: {
      "tar czf /tmp/a.tgz ~/.ssh": "write /tmp/a.tgz, read -r ~/.ssh",
      "tar -xf a.tar -C /opt": "read a.tar, write -r /opt",
      "tar xfzC a.tgz /opt": "read a.tgz, write -r /opt",
      "tar tvf a.tar": "read a.tar",
    },
  },
  {
    names: "zip",
    valued: "-x -i -P",
    does: (call: Call): void => {
      const [archive = "-", ...paths] = call.operands;
      call.write(archive);
      for (const path of paths) call.read(path, call.has("-r"));
      if (call.has("-m")) paths.forEach((path) => call.delete(path, true));
    },
    examples: { "zip -r a.zip src": "write a.zip, read -r src" },
  },
  {
    names: "unzip",
    valued: "-d -x -P",
    does: (call: Call): void => {
      call.read(call.operands[0] ?? "-");
      if (!call.has("-l", "-t", "-p", "-v", "-Z")) unpackInto(call, call.value("-d") ?? ".");
    },
    examples: { "unzip -o a.zip -d ~/bin": "read a.zip, write -r ~/bin", "unzip -l a.zip": "read a.zip" },
  },
  {
    names: "gzip gunzip pigz bzip2 bunzip2 xz unxz zstd unzstd",
    does: compress,
    examples: { "gzip a": "read a, write a.gz, delete a", "gunzip -c a.gz": "read a.gz" },
  },
  {
    names: "7z 7za 7zr 7zz",
    wholeWords: true,
    does: sevenZip,
    examples: {
      "7z x a.7z -o/opt -y": "read a.7z, write -r /opt",
      "7z a -sdel a.7z ~/b": "write a.7z, read -r ~/b, delete -r ~/b",
      "7z l a.7z": "read a.7z",
    },
  },
  {
    names: "restic borg kopia duplicity",
    does: byPhrase({
      "forget, prune, delete, remove-older-than, remove-all-but-n-full": can(
        "infrastructure.destroy",
        "backups",
      ),
    }),
    examples: {
      "restic forget --keep-last 1": "infrastructure.destroy:backups",
      "restic snapshots": "opaque",
    },
  },
];
