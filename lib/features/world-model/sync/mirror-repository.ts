// Only git's plumbing is used, so a commit holds nothing that someone has staged, and no filter changes the text.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, realpath } from "node:fs/promises";
import path from "node:path";
import { replaceFile } from "../../../platform/replace-file";
import { SYNC_LIMITS } from "./limits";
import { MIRRORED_FILE } from "./policy-paths";

const MARK = "Remit-Version";
const NO_PROGRAMS = ["core.hooksPath=/dev/null", "core.fsmonitor=false", "log.showSignature=false"];

export interface MirrorCommit {
  yaml: string;
  message: string;
  /** One line that tells this version from any other. */
  mark: string;
  at: Date;
}

function identityAt(at: Date): Record<string, string> {
  const identity = {
    NAME: "Remit",
    EMAIL: "remit@localhost",
    DATE: `@${Math.floor(at.getTime() / 1000)} +0000`,
  };
  return Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((role) =>
      Object.entries(identity).map(([name, value]) => [`GIT_${role}_${name}`, value]),
    ),
  );
}

export class MirrorRepository {
  private constructor(private readonly folder: string) {}

  /** Makes the folder a repository if it is not the top of one. A repository around it is left alone. */
  static async open(folder: string): Promise<MirrorRepository> {
    await mkdir(folder, { recursive: true });
    const repository = new MirrorRepository(await realpath(folder));
    if (!existsSync(path.join(folder, ".git")))
      await repository.git(["init", "--quiet", "--template=", "--initial-branch=main"]);
    return repository;
  }

  /** Of the commits on the current branch. */
  async marks(): Promise<Set<string>> {
    const head = await this.head();
    const log = head && (await this.git(["log", `--format=%(trailers:key=${MARK},valueonly)`, head, "--"]));
    return new Set(log.split("\n"));
  }

  /** Moving the branch is the one step that counts, and it fails if someone else has moved it meanwhile. */
  async commit({ yaml, message, mark, at }: MirrorCommit): Promise<void> {
    const head = await this.head();
    const listed = head && (await this.git(["ls-tree", "-z", head]));
    const others = listed
      .split("\0")
      .filter((entry) => entry && entry.replace(/^[^\t]*\t/, "") !== MIRRORED_FILE);
    const entries = [...others, `100644 blob ${await this.store(yaml)}\t${MIRRORED_FILE}`];
    const tree = await this.git(["mktree", "-z"], Buffer.from(`${entries.join("\0")}\0`, "latin1"));
    const commit = await this.git(
      ["commit-tree", "--no-gpg-sign", ...(head ? ["-p", head] : []), tree],
      `${message}\n\n${MARK}: ${mark}\n`,
      at,
    );
    await this.git(["update-ref", "HEAD", commit, head]);
  }

  /** Brings the working file and its index entry up to the last commit. */
  async checkOut(yaml: string): Promise<void> {
    await replaceFile(path.join(this.folder, MIRRORED_FILE), yaml);
    await this.git([
      "update-index",
      "--add",
      "--cacheinfo",
      `100644,${await this.store(yaml)},${MIRRORED_FILE}`,
    ]);
  }

  private store(yaml: string): Promise<string> {
    return this.git(["hash-object", "-w", "--no-filters", "--stdin"], yaml);
  }

  /** Empty on a branch that has no commit yet. */
  private head(): Promise<string> {
    return this.git(["rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--"]);
  }

  /** Output is Latin-1, so that any file name survives. The server's secrets and `GIT_*` variables stay behind. */
  private git(args: string[], input: string | Buffer = "", at = new Date()): Promise<string> {
    const { PATH, HOME, NODE_ENV } = process.env;
    const options = {
      cwd: this.folder,
      env: { PATH, HOME, NODE_ENV, GIT_CEILING_DIRECTORIES: path.dirname(this.folder), ...identityAt(at) },
      encoding: "buffer",
      timeout: SYNC_LIMITS.gitSeconds * 1000,
      maxBuffer: SYNC_LIMITS.gitOutputBytes,
    } as const;
    const settings = NO_PROGRAMS.flatMap((setting) => ["-c", setting]);
    return new Promise((resolve, reject) => {
      const child = execFile("git", [...settings, ...args], options, (error, stdout, stderr) => {
        if (!error) return resolve(stdout.toString("latin1").trim());
        const cause =
          error.code === "ENOENT" ? "git is not installed" : stderr.toString().trim() || error.message;
        reject(new Error(`git ${args[0]} failed: ${cause}`));
      });
      child.stdin?.on("error", () => undefined).end(input);
    });
  }
}
