import { execFile, type ExecFileException } from "node:child_process";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { REDACTED } from "../redaction/span";
import { PostgresError, type Connection } from "./connection";
import type { PostgresLimits } from "./limits";

const MAX_CAUSE_CHARS = 600;

export interface Session {
  connection: Connection;
  limits: PostgresLimits;
}

function causeOf(program: string, error: ExecFileException, stderr: string, session: Session): string {
  const { connection, limits } = session;
  if (error.code === "ENOENT") return `${program} is not on the server's PATH. Install PostgreSQL's client.`;
  if (error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER")
    return `The dump is larger than the limit of ${limits.dumpBytes} bytes.`;
  if (error.killed) return `${program} was stopped at the time limit of ${limits.programSeconds} s.`;
  if (/lock timeout|statement timeout[^]*LOCK TABLE/.test(stderr))
    return `Another session held a lock for more than ${limits.lockSeconds} s.`;
  const said = connection.PGPASSWORD ? stderr.replaceAll(connection.PGPASSWORD, REDACTED) : stderr;
  const cause = said.replace(/\s+/g, " ").trim().slice(0, MAX_CAUSE_CHARS);
  return cause || `${program} ended with ${error.signal ?? error.code}.`;
}

/** Gives the program's output. It sees none of the server's own PostgreSQL settings or saved passwords. */
export function runClient(
  session: Session,
  program: "pg_dump" | "psql",
  options: string[],
  input: (string | Buffer)[] = [],
): Promise<Buffer> {
  const { connection, limits } = session;
  const env = {
    PATH: process.env.PATH,
    LC_ALL: "C",
    PGAPPNAME: "remit",
    PGCLIENTENCODING: "UTF8",
    PGCONNECT_TIMEOUT: String(limits.connectSeconds),
    PGPASSFILE: "/dev/null/none",
    ...connection,
  } as unknown as NodeJS.ProcessEnv;
  const bounds = { maxBuffer: limits.dumpBytes, timeout: limits.programSeconds * 1000 };

  return new Promise((resolve, reject) => {
    const child = execFile(
      program,
      ["--no-password", ...options],
      { env, encoding: "buffer", killSignal: "SIGKILL", ...bounds },
      (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        const exitCode = typeof error.code === "number" ? error.code : undefined;
        reject(new PostgresError(causeOf(program, error, stderr.toString(), session), exitCode));
      },
    );
    // A program that stops reading has failed, and its exit says why.
    if (child.stdin) pipeline(Readable.from(input), child.stdin).catch(() => undefined);
  });
}

/** Stops at the first error. Terse errors quote no rows. */
export async function runSql(session: Session, ...script: (string | Buffer)[]): Promise<string> {
  const options = ["--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "--file=-"];
  const settings = ["--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse"];
  const opening = `SET client_min_messages = error; SET search_path = ''; SET lock_timeout = '${session.limits.lockSeconds}s';\n`;
  const output = await runClient(session, "psql", [...options, ...settings], [opening, ...script]);
  return output.toString().trim();
}
