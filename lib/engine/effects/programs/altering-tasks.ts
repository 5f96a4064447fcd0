import type { Call } from "../shell/call";

const TEST_RUNNER = /(?:^|\/)(?:jest|vitest|ava|playwright|test(?::[\w:-]+)?)$/;
const UPDATES_SNAPSHOTS = /^--(?:update-?snapshots?|snapshot-update)(?:=(?!none|false)|$)/i;
const FORMATS = /^(?:format|fmt|(?:lint|format|prettier|eslint)[:-](?:fix|write))$/;
const MIGRATES = /^(?:db[:-])?migrate(?::(?:up|dev|deploy|latest|run))?$/;

/** What a test runner, or a project's task, changes by the look of its name and options. */
export function altersProject(call: Call, task: string, args: readonly string[]): void {
  const has = (...options: string[]): boolean => args.some((word) => options.includes(word));
  if (args.some((word) => UPDATES_SNAPSHOTS.test(word)) || (TEST_RUNNER.test(task) && has("-u", "--update")))
    call.alter("snapshots");
  const formats = FORMATS.test(task) || (task === "lint" && has("--fix"));
  if (formats && !has("--check", "--dry-run") && call.isWorkspace(".")) call.alter("sources");
  if (MIGRATES.test(task) && task !== call.name && !call.environment) call.alter("database");
}
