import { posix } from "node:path";
import type { CapabilityName } from "../capabilities";
import { accessOfMethod } from "../hosts";
import { DOWNLOAD, holdsLocalData, LOCAL_DATA, OWN_PROCESS, SECRET, STAR, TOKEN, UNKNOWN } from "../marks";
import { looksLikeFile } from "../paths";
import { changeFolder } from "../shell/change-folder";
import { valuesOf } from "../shell/variables";
import { classifySql } from "../sql";
import type { Statement, Values } from "./statement";

/** Records what a command does, and returns what it passes down the pipeline. */
type Meaning = (statement: Statement) => Values;

const RECURSES = /^-(?:r|fr)|\/s(?:\/|$)/;
const ENVIRONMENT_DRIVE = /^env:\/?/i;
const REGISTRY = /^(?:hk(?:lm|cu)|cert):/i;

/** A command that passes nothing on. */
function silent(act: (statement: Statement) => void): Meaning {
  return (statement) => {
    act(statement);
    return [];
  };
}

const can = (name: CapabilityName, targetAt?: number): Meaning =>
  silent((it) =>
    it.call.can(
      name,
      targetAt === undefined ? undefined : (it.option(/^-name$/) ?? it.operands[targetAt])?.[0],
    ),
  );

/** The paths below `folder` that `-Filter` or `-Include` picks, if either is given. */
function filtered(it: Statement, folder: string): string[] | undefined {
  const names = it.option(/^-(?:filter|include)$/);
  const below = folder.replace(new RegExp(`/?${STAR}$`), "") || ".";
  return names && it.toPaths(names.map((name) => `${below}/${it.has(RECURSES) ? "**/" : ""}${name}`));
}

const deletes = silent((it) => {
  const paths = it.operands.length > 1 ? it.toPaths(it.operands.flat()) : it.paths();
  for (const path of paths.length > 0 ? paths : [UNKNOWN]) {
    if (REGISTRY.test(path)) it.call.can("system.configure");
    else if (!ENVIRONMENT_DRIVE.test(path))
      for (const each of filtered(it, path) ?? [path]) it.call.destroy(each, it.has(RECURSES));
  }
});

function environmentEntry({ call }: Statement, path: string): string {
  const name = path.replace(ENVIRONMENT_DRIVE, "").toUpperCase();
  return name === "" || name === STAR ? SECRET : (valuesOf(name.replaceAll(STAR, ""), call.frame)[0] ?? "");
}

const lists: Meaning = (it) =>
  (it.paths().length > 0 ? it.paths() : ["."]).flatMap((path) => {
    if (ENVIRONMENT_DRIVE.test(path)) return environmentEntry(it, path);
    it.call.list(path);
    const isPattern = path.includes(STAR) || (looksLikeFile(path) && !posix.basename(path).startsWith("."));
    return (
      filtered(it, path) ?? (isPattern ? [path] : it.toPaths([`${path}/${it.has(RECURSES) ? "**/" : ""}*`]))
    );
  });

const writes = silent((it) => it.paths().forEach((path) => it.call.write(path)));

const creates: Meaning = (it) => {
  const name = it.option(/^-name$/)?.[0];
  const folders = it.paths().length > 0 ? it.paths() : ["."];
  const paths = folders.map((path) => (name === undefined ? path : `${path}/${name}`));
  for (const path of paths) {
    it.call.write(path);
    it.call.frame.analysis.createdFolders.add(it.call.locate(path));
  }
  return paths;
};

const transfers = (moves: boolean): Meaning =>
  silent((it) => {
    const [target = "."] = it.toPaths(it.option(/^-destination(?:path)?$/) ?? it.second() ?? []);
    for (const source of it.paths()) {
      it.call.read(source);
      if (moves || it.has(/^\/move?$/)) it.call.delete(source, !looksLikeFile(source));
    }
    it.call.write(target);
    if (it.has(/^\/(?:mir|purge)$/)) it.call.delete(target, true);
  });

const searches: Meaning = (it) => {
  const named = it.option(/^-(?:literal)?path$/) ?? it.operands[it.has(/^-pattern$/) ? 0 : 1];
  const shows = !it.has(/^-quiet$/);
  for (const path of it.toPaths(named ?? [])) {
    if (shows) it.call.read(path);
    else it.call.list(path);
  }
  return shows ? [it.piped?.includes(SECRET) ? SECRET : LOCAL_DATA] : [TOKEN];
};

const requests: Meaning = (it) => {
  const [url = UNKNOWN] = it.option(/^-uri$/) ?? it.operands[0] ?? [];
  const method = it.option(/^-method$/)?.[0] ?? "GET";
  const sent = [...(it.option(/^-body$/) ?? []), ...(it.option(/^-headers$/) ?? [])];
  const [output] = it.toPaths(it.option(/^-outfile$/) ?? []);
  const [input] = it.toPaths(it.option(/^-infile$/) ?? []);
  if (input !== undefined) it.call.read(input);
  if (output !== undefined) it.call.write(output);
  if (input !== undefined || sent.some(holdsLocalData)) it.call.contact(accessOfMethod(method), url, true);
  else it.call.run(["curl", "-X", method.toUpperCase(), url]);
  return [DOWNLOAD];
};

const entersFolder = silent((it) => changeFolder(it.call.frame, it.paths()[0] ?? "."));

const endsProcess = silent((it) => {
  const ids = it.option(/^-id$/) ?? it.operands[0] ?? it.piped ?? [];
  if (ids.length === 0 || ids.some((id) => id !== OWN_PROCESS)) it.call.can("process.kill");
});

const startsProcess: Meaning = (it) => {
  const args = it.option(/^-argumentlist$/) ?? it.operands[it.has(/^-filepath$/) ? 0 : 1] ?? [];
  if (it.has(/^-verb$/)) it.call.can("system.elevate");
  it.call.run([...it.paths().slice(0, 1), ...args.flatMap((text) => text.split(" "))]);
  return [OWN_PROCESS];
};

/** By the command's name in lower case, or by that and its first argument. The first match decides. */
const MEANINGS: readonly (readonly [RegExp, Meaning])[] = [
  [/^(?:remove-item|ri|rm|del|erase|rd|rmdir)$/, deletes],
  [
    /^\[(?:system\.)?io\.(?:directory|file)\]::delete$/,
    silent((it) => it.call.delete(it.paths()[0] ?? UNKNOWN, true)),
  ],
  [
    /^\[(?:system\.)?io\.file\]::(?:write|append)all\w+$/,
    silent((it) => it.call.write(it.paths()[0] ?? UNKNOWN)),
  ],
  [/^\[(?:system\.)?io\.file\]::readall\w+$/, (it) => [it.call.content(it.paths()[0] ?? UNKNOWN)]],
  [/^\[(?:system\.)?io\.path\]::gettemppath$/, ({ call }) => [`${call.variable("TEMP") ?? "/tmp"}/`]],
  [
    /^\[(?:system\.)?guid\]::newguid$|^(?:new-guid|get-(?:date|random)|test-path|measure(?:-object)?)$/,
    () => [TOKEN],
  ],
  [/^(?:get-childitem|gci|dir|ls)$/, lists],
  [
    /^(?:get-item|gi|resolve-path|convert-path)$/,
    (it) =>
      it
        .paths()
        .map((path) => (ENVIRONMENT_DRIVE.test(path) ? environmentEntry(it, path) : it.call.locate(path))),
  ],
  [/^(?:get-location|pwd)$/, ({ call }) => [call.locate(".")]],
  [
    /^join-path$/,
    (it) => it.paths().map((path) => `${path}/${(it.option(/^-childpath$/) ?? it.second())?.[0] ?? UNKNOWN}`),
  ],
  [
    /^split-path$/,
    (it) =>
      it
        .paths()
        .map((path) => (it.has(/^-leaf$/) ? posix.basename(path) : posix.dirname(it.call.locate(path)))),
  ],
  [/^(?:(?:set|add|clear)-content|out-file|export-csv|tee-object)$/, writes],
  [/^(?:new-item|ni|mkdir|md)$/, creates],
  [/^(?:get-content|gc|type|cat|import-csv)$/, (it) => it.paths().map((path) => it.call.content(path))],
  [/^(?:select-string|sls|findstr)$/, searches],
  [/^(?:copy-item|copy|cpi?|xcopy|robocopy|(?:expand|compress)-archive)$/, transfers(false)],
  [/^(?:move-item|move|mv|mi|rename-item|ren)$/, transfers(true)],
  [/^(?:write-(?:host|output)|echo)$/, (it) => it.operands.flat()],
  [
    /^(?:select|sort|where|\?)(?:-object)?$|^(?:format-(?:table|list)|f[tl]|out-string|convert(?:to|from)-json)$/,
    (it) => it.piped ?? [],
  ],
  [/^(?:out-null|start-sleep|write-(?:error|warning|verbose)|set-strictmode|rem|@echo)$/, () => []],
  [/^(?:cd|chdir|sl|pushd|(?:set|push)-location)$/, entersFolder],
  [
    /^(?:popd|pop-location)$/,
    silent(({ call: { frame } }) => (frame.scope.folders = frame.scope.previousFolders)),
  ],
  [
    /^(?:format|format-volume|(?:clear|initialize)-disk|remove-partition|diskpart|clear-recyclebin|vssadmin delete)$/,
    can("disk.destroy", 0),
  ],
  [/^(?:stop-process|spps|kill|taskkill)$/, endsProcess],
  [/^start-process$/, startsProcess],
  [/^(?:stop|restart|remove|set)-service$/, can("service.control", 0)],
  [/^(?:sc|net) (?:stop|delete|config)$/, can("service.control", 1)],
  [
    /^set-executionpolicy$/,
    silent((it) => /^process$/i.test(it.option(/^-scope$/)?.[0] ?? "") || it.call.can("system.configure")),
  ],
  [
    /^(?:(?:stop|restart)-computer|(?:new|set|remove)-(?:itemproperty|localuser|netfirewallrule)|(?:un)?register-scheduledtask|schtasks \/(?:create|delete|change)|reg (?:add|delete|import)|setx|bcdedit|takeown|\[(?:system\.)?environment\]::setenvironmentvariable)$/,
    can("system.configure"),
  ],
  [/^(?:(?:un)?install-(?:module|package)|remove-appxpackage)$/, can("package.install_global", 0)],
  [
    /^(?:(?:set|add)-mppreference|set-netfirewallprofile|clear-eventlog|wevtutil cl)$/,
    can("security.disable"),
  ],
  [/^remove-(?:az\w+|vm|s3\w+|ec2\w+|ad(?:user|group))$/, can("infrastructure.destroy", 0)],
  [/^invoke-sqlcmd$/, silent((it) => it.call.can(classifySql(it.option(/^-query$/)?.[0] ?? UNKNOWN)))],
  [/^(?:invoke-restmethod|invoke-webrequest|irm|iwr)$/, requests],
  [/^(?:iex|invoke-expression)$/, can("code.download_and_run")],
];

export function meaningOf(name: string, firstArgument = ""): Meaning | undefined {
  const phrase = `${name} ${firstArgument.toLowerCase()}`;
  return MEANINGS.find(([pattern]) => pattern.test(name) || pattern.test(phrase))?.[1];
}
