import { posix } from "node:path";
import type { CapabilityName } from "../capabilities";
import type { Alteration, Environment, NetworkEffect } from "../effect";
import { environmentOf } from "../environment";
import { excerpt, hasUnknown, likelyValue } from "../marks";
import { isWithin, looksLikeFile } from "../paths";
import { UNKNOWN_HOME } from "../unknown-home";
import { changeFolder } from "./change-folder";
import { inSubshell, type Elsewhere, type Frame } from "./frame";
import type { Option, ParsedArguments } from "./options";
import { Scope } from "./scope";
import { referencedNames } from "./syntax";
import { contactHost, locate, noteUntrackedLoss, readContent, touchFile } from "./touch";

/** These act on something that has an environment. */
const OPERATIONAL = /^(?:database|infrastructure|release|service|remote)\./;
/** Inside a container these stay inside it. */
const CONTAINED = /^(?:package\.install|system\.|service\.|process\.|git\.(?:local|commit))/;
/** Variables that choose what a tool acts on. */
const SELECTS_TARGET =
  /(?:^|_)(?:ENV|ENVIRONMENT|STAGE|PROFILE|CONTEXT|WORKSPACE|NAMESPACE|PROJECT|CLUSTER|STACK|URL|URI|DSN|HOST)$|^(?:KUBECONFIG|PGHOST|PGDATABASE|PGSERVICE)$/;

const ALTERATIONS: Record<Alteration, string> = {
  sources: "rewrite source files across the workspace",
  migrations: "write a migration",
  snapshots: "rewrite test snapshots",
  database: "change the project's database",
  dependencies: "upgrade the project's dependencies",
};

/** One run of a program: its parsed arguments, and the means to say what it does. */
export class Call {
  /** What it prints, where that is known. */
  output: string | undefined;
  /** The words after the program and its subcommands. */
  args: readonly string[] = [];
  operands: readonly string[] = [];
  /** How many operands came before `--`, if there was one. */
  dashesAt: number | undefined;
  readonly subcommands: string[] = [];
  options: readonly Option[] = [];
  abbreviates = false;
  private aimedAt: { environment: Environment | undefined } | undefined;

  constructor(
    readonly name: string,
    readonly words: readonly string[],
    public frame: Frame,
  ) {}

  /** Takes on the arguments of the program, or of its next subcommand. */
  enter(args: readonly string[], parsed: ParsedArguments, keepsOptions: boolean): void {
    this.args = args;
    this.operands = parsed.operands;
    this.dashesAt = parsed.dashesAt;
    this.options = keepsOptions ? this.options.concat(parsed.options) : parsed.options;
  }

  get stdin(): string {
    return this.frame.stdin;
  }

  /** The environment that its arguments, its variables or its host speak of. */
  get environment(): Environment | undefined {
    return (this.aimedAt ??= { environment: this.environmentOf(this.surroundings()) }).environment;
  }

  environmentOf(names: Iterable<string>): Environment | undefined {
    return environmentOf(names, this.frame.analysis.place.environments);
  }

  /** A flag that is switched off (`--dry-run=false`) is not there. */
  has(...names: string[]): boolean {
    return this.scanOptions().some(
      ({ name, value }) => this.matches(name, names) && value !== "false" && value !== "none",
    );
  }

  values(...names: string[]): string[] {
    return this.scanOptions().flatMap(({ name, value }) =>
      value !== undefined && this.matches(name, names) ? [value] : [],
    );
  }

  value(...names: string[]): string | undefined {
    return this.values(...names).at(-1);
  }

  /** A variable that the command itself has set. */
  variable(name: string): string | undefined {
    return this.frame.scope.get(name)?.values[0];
  }

  read(path: string, recursive = false): void {
    if (path !== "-") touchFile(this.frame, "read", path, recursive);
  }

  write(path: string, recursive = false): void {
    if (path !== "-") touchFile(this.frame, "write", path, recursive);
  }

  delete(path: string, recursive = false): void {
    touchFile(this.frame, "delete", path, recursive);
  }

  /** Deletes for good, where `delete` may be one half of a move. */
  destroy(path: string, recursive = false): void {
    noteUntrackedLoss(this.frame, path);
    this.delete(path, recursive);
  }

  /** From here on this program shows nothing of the files that it reads, as when it only counts or compares. */
  showNoContent(): void {
    this.frame = { ...this.frame, discreet: true };
  }

  /** Reads a file, and returns as much of its content as is known. */
  content(path: string): string {
    return readContent(this.frame, path);
  }

  /** Looks at names and sizes only. For a project's file, that reads its folder and not its content. */
  list(path: string): void {
    this.read(
      looksLikeFile(path) && this.isInWorkspace(path) && !this.isWorkspace(path) ? posix.dirname(path) : path,
    );
  }

  locate(path: string): string {
    return locate(this.frame, path);
  }

  isInWorkspace(path: string): boolean {
    return isWithin(this.locate(path), this.frame.analysis.place.workspace);
  }

  contact(access: NetworkEffect["access"], address: string, carriesLocalData = false): void {
    contactHost(this.frame, access, address, carriesLocalData);
  }

  /** `clues` are further names that may say which environment it acts on. */
  can(
    name: CapabilityName,
    target?: string,
    clues: readonly string[] = [],
    parts: readonly string[] = [],
  ): void {
    const { analysis, elsewhere } = this.frame;
    if (elsewhere && elsewhere.kind !== "host" && CONTAINED.test(name)) return;
    const environment = OPERATIONAL.test(name)
      ? this.environmentOf([this.environment ?? "", target ?? "", ...clues])
      : undefined;
    analysis.effects.capability(name, target, environment, parts);
  }

  /** A tool's everyday change to the project, where no path or target can be given. */
  alter(alters: Alteration): void {
    const detail = `${ALTERATIONS[alters]} with ${excerpt(this.name)}`;
    if (this.isInWorkspace("."))
      this.frame.analysis.effects.add({ kind: "unknown", cause: "opaque", detail, alters });
  }

  opaque(what = [this.name, ...this.subcommands].join(" ")): void {
    this.frame.analysis.effects.unknown("opaque", `run ${excerpt(what)}, which analysis cannot see into`);
  }

  /** `detail` completes "This would …". */
  unresolved(detail: string): void {
    this.frame.analysis.effects.unknown("unresolved", detail);
  }

  print(text: string): void {
    this.frame.analysis.budget.countChars(text.length);
    this.output = (this.output ?? "") + text;
  }

  /** From here on this program, and not the shell that started it, works in `folder`. */
  workIn(folder: string | undefined): void {
    if (folder === undefined) return;
    const { strandedIn } = this.frame.scope;
    this.frame = inSubshell(this.frame);
    changeFolder(this.frame, folder);
    this.frame.scope.strandedIn = folder.startsWith("/") ? undefined : strandedIn;
  }

  /** From here on, what this program runs has another machine's or a container's files. */
  moveTo(elsewhere: Elsewhere): void {
    this.frame = { ...inSubshell(this.frame), scope: new Scope([UNKNOWN_HOME]), elsewhere };
  }

  /** Sets a variable for what this program runs. */
  setEnvironment(assignment: string): void {
    const equals = assignment.indexOf("=");
    if (equals <= 0) return;
    this.frame.analysis.budget.countCommand();
    this.frame = inSubshell(this.frame);
    this.frame.scope.assign(assignment.slice(0, equals), [assignment.slice(equals + 1)], true);
  }

  run(words: readonly string[], stdin = this.stdin): void {
    if (words.length > 0) this.print(this.frame.analysis.runProgram(words, inSubshell(this.frame, stdin)));
  }

  /** Runs shell source in a new shell. `argv`, where it is known, is `$0` and the positional parameters. */
  runShell(source: string, argv?: readonly string[], stdin = this.stdin): void {
    const scope = this.frame.scope.spawn(argv?.slice(1));
    if (argv?.[0] !== undefined) for (const name of ["0", "BASH_SOURCE"]) scope.assign(name, [argv[0]]);
    this.print(this.frame.analysis.runSource(source, { ...inSubshell(this.frame, stdin), scope }));
  }

  private *surroundings(): Iterable<string> {
    const { analysis, scope, elsewhere, command } = this.frame;
    // The workspace's own name says nothing about where a command is aimed.
    for (const word of this.words) yield word.replace(analysis.place.workspace, "");
    for (const [name, { values, candidates }] of scope.entries()) {
      if (!SELECTS_TARGET.test(name)) continue;
      for (const value of candidates ?? values.slice(0, 1)) {
        analysis.budget.countChars(value.length);
        yield value;
      }
    }
    if (command) {
      analysis.budget.countChars(command.end - command.pos);
      // The value of `$PROD_DATABASE_URL` is not known, but its name is.
      yield* [...referencedNames(command)].filter((name) => SELECTS_TARGET.test(name));
    }
    if (elsewhere) yield elsewhere.name;
  }

  /** Programs look an option up once for each operand, so the look-ups count as work. */
  private scanOptions(): readonly Option[] {
    this.frame.analysis.budget.countChars(this.options.length);
    return this.options;
  }

  isWorkspace(path: string): boolean {
    return this.locate(path) === this.frame.analysis.place.workspace;
  }

  private matches(given: string, names: string[]): boolean {
    if (names.includes(given)) return true;
    if (given.length < 4 || !given.startsWith("--") || hasUnknown(given)) return false;
    return names.some((name) => name === likelyValue(given) || (this.abbreviates && name.startsWith(given)));
  }
}
