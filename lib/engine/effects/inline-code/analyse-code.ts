import { hasScheme } from "../hosts";
import { hasUnknown, UNKNOWN } from "../marks";
import { expandTilde, homeOf } from "../paths";
import type { Call } from "../shell/call";
import { classifySql } from "../sql";
import { showsEnvironment } from "./environment-dump";
import { importedModules, ownersOf } from "./modules";
import { tokenise, type Language, type Token } from "./tokens";
import { lastName, readList, valueOf, type Known } from "./values";

/** A call found in the source. `subject` is the path it is called on, as in `Path("a").unlink()`, or its first argument. */
interface Found {
  callee: string;
  subject: string;
  args: Token[][];
  value: (at: number) => string;
  /** The method that is called on its result, when it takes no arguments. */
  chained: string | undefined;
}

type Meaning = (call: Call, found: Found, known: Known) => void;

const mentions = (args: Token[][], word: string): boolean =>
  args.some((arg) => arg.some(({ text }) => text === word));

/** Code builds most paths at run time. Only the loss of a whole tree is worth a question when its path is unknown. */
function touch(call: Call, access: "read" | "write" | "delete", path: string): void {
  if (!hasUnknown(path) && !path.includes("\n")) call[access](path);
}

const deletesTree: Meaning = (call, { subject }) => call.delete(subject, true);
const deletesFile: Meaning = (call, { subject }) => touch(call, "delete", subject);
const writes: Meaning = (call, { subject }) => touch(call, "write", subject);
const reads: Meaning = (call, { subject }) => touch(call, "read", subject);

const destroysData: Meaning = (call, _, { variables }) =>
  variables.has(":memory:") ? undefined : call.can("database.destroy");

const opens: Meaning = (call, { subject, args }) => {
  const writing = args
    .slice(1)
    .some((arg) =>
      arg.some(({ kind, text }) => kind === "string" && /^(?:[wax][bt+]{0,2}|r[bt]?\+b?)$/.test(text)),
    );
  if (!hasScheme(subject)) touch(call, writing ? "write" : "read", subject);
};

const runs: Meaning = (call, { args, value }, known) => {
  const list = args.find(([first]) => first?.kind === "symbol" && first.text === "[");
  const listed = list ? readList(list, 1, true).items.map((item) => valueOf(item, known)) : [];
  if (list) call.run(list === args[0] ? listed : [value(0), ...listed], "");
  else if (!hasUnknown(value(0).charAt(0))) call.runShell(value(0), undefined, "");
};

const requests =
  (access: "read" | "write"): Meaning =>
  (call, { value, args }) => {
    const sends =
      access === "write" || ["POST", "PUT", "PATCH", "DELETE"].some((method) => mentions(args, method));
    if (/^https?:\/\//.test(value(0)))
      call.contact(sends ? "write" : "read", value(0), sends || mentions(args, "Authorization"));
  };

/** By the callee's last name. `owner`, where given, must match the whole of it, or a module that it is imported from. */
const MEANINGS: readonly (readonly [names: string, Meaning, owner?: RegExp])[] = [
  ["rmtree remove_tree rm_rf rm_r remove_dir removeSync emptyDirSync rimraf rimrafSync", deletesTree],
  [
    "rm rmSync rmdir rmdirSync unlink",
    (call, found, known) =>
      (mentions(found.args, "recursive") ? deletesTree : deletesFile)(call, found, known),
  ],
  ["unlinkSync removedirs rm_f", deletesFile],
  ["remove", deletesFile, /^(?:os|fs|file|Deno|FileUtils)\./],
  [
    "write_text write_bytes writeFile writeFileSync appendFile appendFileSync createWriteStream truncateSync file_put_contents makedirs mkdirSync",
    writes,
  ],
  ["read_text read_bytes readFile readFileSync createReadStream", reads],
  ["open fopen", opens, /^(?:(?:io|codecs|File)\.)?f?open$/],
  ["write", writes, /^(?:File|IO|Bun)\./],
  ["read", reads, /^(?:File|IO)\./],
  [
    "delete",
    (call, found, known) =>
      (found.callee.startsWith("File.") ? deletesFile : requests("write"))(call, found, known),
  ],
  [
    "move rename renameSync copy copy2 copyfile copytree copyFileSync cpSync",
    (call, { callee, value }) => {
      touch(call, /move|rename/.test(callee) ? "delete" : "read", value(0));
      touch(call, "write", value(1));
    },
    /^(?:os|shutil|fs|File|FileUtils)\.|Sync$/,
  ],
  [
    "system popen Popen check_call check_output getoutput execSync execFileSync spawnSync shell_exec passthru",
    runs,
  ],
  [
    "run call exec spawn",
    (call, found, known) =>
      found.callee.startsWith("Artisan::")
        ? call.run(["artisan", ...found.value(0).split(" ")])
        : runs(call, found, known),
    /^(?:subprocess|sp|child_process|cp)\.|^Artisan::/,
  ],
  ["chdir", (call, { subject }) => call.workIn(hasUnknown(subject) ? undefined : subject)],
  ["get urlopen fetch", requests("read")],
  ["post put patch", requests("write")],
  [
    "execute executescript query $executeRawUnsafe",
    (call, found, known) => {
      const { callee, value } = found;
      if (callee === "os.execute") return runs(call, found, known);
      const isScratch = known.variables.has(":memory:");
      if (!isScratch && !hasUnknown(value(0).charAt(0)) && classifySql(value(0)) === "database.destroy")
        call.can("database.destroy");
    },
  ],
  ["drop_all dropAllTables dropDatabase drop_database flushall flushdb destroy_all delete_all", destroysData],
  [
    "deleteMany delete_many",
    (call, found, known) => (found.args.flat().length <= 2 ? destroysData(call, found, known) : undefined),
  ],
  ["truncate", destroysData, /::truncate$/],
  [
    "sync",
    (call, found, known) =>
      mentions(found.args, "force") && mentions(found.args, "true")
        ? destroysData(call, found, known)
        : undefined,
    /sequelize\.sync$/i,
  ],
  [
    "all",
    (call, found, known) => (found.chained === "delete" ? destroysData(call, found, known) : undefined),
    /\.objects\.all$/,
  ],
  [
    "kill killpg",
    (call, { args }) =>
      /^\d$/.test(args[0]?.[0]?.text ?? "") && args[1]?.[0]?.text !== "0"
        ? call.can("process.kill")
        : undefined,
    /^(?:os|process|Process)\./,
  ],
  [
    "delete_bucket delete_objects terminate_instances delete_stack delete_cluster delete_db_instance delete_db_cluster delete_volume delete_snapshot delete_namespace",
    (call) => call.can("infrastructure.destroy"),
  ],
  [
    "delete_collection drop_collection delete_table delete_index deleteCollection dropCollection",
    destroysData,
  ],
  ["sendmail sendMail send_mail", (call) => call.unresolved("send an email")],
  ["dotenv_values", (call, { subject }) => call.read(hasUnknown(subject) ? ".env" : subject)],
  ["call_command", (call, { value }) => call.run(["django-admin", value(0)])],
];

const BY_NAME = new Map(
  MEANINGS.flatMap(([names, meaning, owner]) =>
    names.split(" ").map((name) => [name, { meaning, owner }] as const),
  ),
);
/** What reading a token again counts for in the budget. */
const CHARS_PER_TOKEN = 4;
const CALLED_ON_PATH = /^(?:unlink|rmdir|(?:read|write)_(?:text|bytes))$/;

/** Finds the plain calls in inline code that touch files, run commands or reach hosts. The rest stays opaque. */
export function analyseCode(call: Call, source: string, language: Language): void {
  const { budget, place } = call.frame.analysis;
  budget.countChars(source.length);
  const tokens = tokenise(source, language);
  const known: Known = { home: call.variable("HOME") ?? homeOf(place), variables: new Map() };
  if (/:memory:|sqlite:\/\/["']/.test(source)) known.variables.set(":memory:", "");
  if (showsEnvironment(tokens)) call.can("secret.read", "environment variables");
  const imported = importedModules(tokens);
  const listAt = (start: number, bracketed: boolean): Token[][] => {
    const { items, end } = readList(tokens, start, bracketed);
    budget.countChars((end - start) * CHARS_PER_TOKEN);
    return items;
  };
  const bindLoopVariable = (at: number): void => {
    const name = tokens[at + 1]?.text;
    if (tokens[at]?.text !== "for" || tokens[at + 2]?.text !== "in" || name === undefined) return;
    const value = valueOf(headOf(listAt(at + 3, false)), known);
    budget.countChars(value.length);
    known.variables.set(name, value);
  };
  const openings: number[] = [];
  let lastOpening = 0;
  for (const [at, token] of tokens.entries()) {
    if (token.kind === "symbol" && token.text === "(") openings.push(at);
    if (token.kind === "symbol" && token.text === ")") lastOpening = openings.pop() ?? 0;
    if (token.kind !== "name") continue;
    const next = tokens[at + 1];
    if (next?.text === "=" && tokens[at + 2]?.text !== "=" && !/^[(,]$/.test(tokens[at - 1]?.text ?? "")) {
      const value = valueOf(listAt(at + 2, false)[0] ?? [], known);
      budget.countChars(value.length);
      known.variables.set(token.text, value);
      continue;
    }
    bindLoopVariable(at);
    if (token.text === "Rake::Task" && /^(?:invoke|execute)$/.test(tokens[at + 5]?.text ?? ""))
      call.run(["rake", tokens[at + 2]?.text ?? ""]);
    if (token.text === "with") {
      const head = headOf(listAt(at + 1, false));
      const alias = head.at(-2)?.text === "as" ? head.at(-1) : undefined;
      if (alias) known.variables.set(alias.text, valueOf(head.slice(0, -2), known));
    }
    const name = lastName(token.text);
    const entry = BY_NAME.get(name);
    const bracketed = next?.kind === "symbol" && next.text === "(";
    const isCall = bracketed || next?.kind === "string" || (language === "ruby" && name !== token.text);
    if (!entry || !isCall || /^(?:def|function)$/.test(tokens[at - 1]?.text ?? "")) continue;
    const callees =
      name === token.text
        ? [name, ...ownersOf(tokens, at, imported).map((owner) => `${owner}.${name}`)]
        : [token.text];
    if (!callees.some((callee) => entry.owner?.test(callee) ?? true)) continue;

    budget.countCommand();
    const args = listAt(at + (bracketed ? 2 : 1), bracketed);
    // A comprehension names its variable after the call.
    if (bracketed) bindLoopVariable(readList(tokens, at + 2, true).end + 1);
    const value = (index: number): string => {
      const text = valueOf(args[index] ?? [], known) || UNKNOWN;
      budget.countChars(text.length);
      return language === "r" ? expandTilde(text, known.home) : text;
    };
    const onPath = language === "python" && CALLED_ON_PATH.test(name) && !token.text.startsWith("os.");
    const receiver = (): string =>
      name === token.text
        ? valueOf(tokens.slice(Math.max(lastOpening - 1, at - 50, 0), at - 1), known)
        : (known.variables.get(token.text.slice(0, -name.length - 1)) ?? UNKNOWN);
    entry.meaning(
      call,
      {
        callee: token.text,
        subject: onPath ? receiver() : value(0),
        args,
        value,
        chained: tokens[at + 3]?.text === "." ? tokens[at + 4]?.text : undefined,
      },
      known,
    );
  }
}

/** The expression of a `for` or `with`, up to the colon that opens its block. */
function headOf([expression = []]: Token[][]): Token[] {
  const colon = expression.findIndex(({ kind, text }) => kind === "symbol" && text === ":");
  return colon < 0 ? expression : expression.slice(0, colon);
}
