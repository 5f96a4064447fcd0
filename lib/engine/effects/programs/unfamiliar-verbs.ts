import type { CapabilityName } from "../capabilities";
import type { Call } from "../shell/call";

const DESTROYS = /^(?:destroy|delete|drop|purge|wipe|nuke|terminate|teardown|truncate|remove|rm|reset)$/;
const DATA = /^(?:db|databases?|tables?|collections?|index|indexes|indices|topics?|queues?|datasets?)$/;
const RESOURCE =
  /^(?:clusters?|instances?|servers?|vms?|buckets?|volumes?|stacks?|apps?|projects?|sites?|deployments?|namespaces?|backups?|snapshots?|zones?|domains?)$/;
const TAKES_TEST_NAMES = /test|jest|mocha|spec|^(?:ava|tox|nox|cypress|playwright)$/;
const CONFIRMS = /^(?:-y|--yes|--force|--confirm|--auto-approve|--no-confirm|--all|--remote)$/;
const REHEARSES = /^(?:-h|--help|--dry-?run|--local|--preview|--plan|--check)(?:=|$)/;
const INSPECTS =
  /^(?:help|test|list|ls|status|logs?|show|get|describe|search|plan|check|validate|init|new|generate)$/;

function capabilityOf(
  call: Call,
  words: readonly string[],
  args: readonly string[],
): CapabilityName | undefined {
  const says = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  if (says(INSPECTS) || args.some((arg) => REHEARSES.test(arg))) return undefined;
  if (args.some((arg) => /^--(?:accept|allow)-data-loss$/.test(arg))) return "database.destroy";
  const isAimed = call.environment !== undefined;
  const isConfirmed = args.some((arg) => CONFIRMS.test(arg));
  if (says(DESTROYS)) {
    if (says(DATA)) return "database.destroy";
    if (says(RESOURCE) || isAimed || (isConfirmed && says(/^(?:destroy|nuke|terminate|teardown|wipe)$/)))
      return "infrastructure.destroy";
  }
  if (words[0] === "deploy" || (isAimed && says(/^(?:deploy|promote|rollback)$/))) return "release.deploy";
  return words[0] === "publish" ? "package.publish" : undefined;
}

/** What an unfamiliar tool's own subcommands plainly say that it does, as in `acme clusters delete main`. */
export function analyseVerbs(call: Call, args: readonly string[]): void {
  if (TAKES_TEST_NAMES.test(call.name)) return;
  const end = args.findIndex((word) => !/^[a-z][a-z:-]*$/.test(word));
  const words = args.slice(0, end < 0 ? 3 : Math.min(end, 3)).flatMap((word) => word.split(/[:-]/));
  const capability = words.length > 0 ? capabilityOf(call, words, args) : undefined;
  if (capability) call.can(capability);
}
