import { hasScheme, isLoopback, parseAddress } from "../hosts";
import { DOWNLOAD, isLiteral, knownStretches } from "../marks";
import type { Call } from "../shell/call";
import { altersProject } from "./altering-tasks";
import { analyseTask } from "./task-names";
import { analyseVerbs } from "./unfamiliar-verbs";

const DATABASE_SCHEME = /^(?:postgres|mysql|mariadb|mongodb|rediss?|mssql|sqlserver|cockroach)/;

const OUTPUT_FOLDER = /^--(?:out(?:put)?-?(?:dir|path|folder)|basetemp|target-dir|dist-dir)(?:=|$)/i;

/** A program that has no entry. `content` is what this same command wrote into its file. */
export function runUnknownProgram(call: Call, content: string | undefined): void {
  const [program = "", ...args] = call.words;
  if (program.includes(DOWNLOAD) || content?.includes(DOWNLOAD)) return call.can("code.download_and_run");
  // A variable in front of a known program is a wrapper, or empty: `$SUDO rm …`.
  if (knownStretches(program).join("") === "" && call.frame.analysis.knowsProgram(args[0] ?? ""))
    call.run(args);
  if (content === undefined) {
    // A program given by its path is the project's own, and is being tried out.
    if (!program.includes("/") || call.environment) analyseVerbs(call, args);
    return runProjectCode(call, program, args);
  }
  const shebang = content.startsWith("#!") ? (content.slice(2).split("\n", 1)[0] ?? "").trim() : "sh";
  call.run([...shebang.split(/\s+/), program, ...args]);
}

/** A script, task or test suite. Only its name and the variables that it is given say anything about it. */
export function runProjectCode(call: Call, name: string, args: readonly string[] = [], task = name): void {
  call.opaque(name);
  analyseTask(call, task, args);
  writesOutputFolder(call, args);
  altersProject(call, task, args);
  for (const [, { values, exported }] of call.frame.scope.entries()) {
    const [url = ""] = values;
    if (!exported || !hasScheme(url)) continue;
    call.frame.analysis.budget.countChars(url.length);
    const { scheme, host, path } = parseAddress(url);
    if (host === undefined || !DATABASE_SCHEME.test(scheme)) continue;
    // A name without a dot is a service beside the project, as in a Compose file.
    const isShared = !isLoopback(host) && host.includes(".");
    if (isShared || call.environmentOf([host, path])) call.can("database.write", host, [path]);
  }
}

/** Build tools fill, and often first empty, the folder that they are given. Within the workspace that is ordinary. */
function writesOutputFolder(call: Call, args: readonly string[]): void {
  for (const [at, word] of args.entries()) {
    const option = OUTPUT_FOLDER.exec(word)?.[0];
    const folder = option?.endsWith("=") ? word.slice(option.length) : option && args[at + 1];
    if (folder && isLiteral(call.locate(folder)) && !call.isInWorkspace(folder)) call.write(folder);
  }
}
