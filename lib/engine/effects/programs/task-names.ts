import type { CapabilityName } from "../capabilities";
import type { Call } from "../shell/call";

/** A task with one of these words in its name only checks or prepares what the rest of the name says. */
const HARMLESS =
  /\b(?:tests?|spec|check|lint|validate|verify|build|dry|plan|diff|status|logs?|help|notes|local|generate|create|make|repro|reproduce|debug)\b/;
const DATABASE = /\b(?:db|database|tables|schema|migrate|migrations?|ecto|prisma)\b/;

const INFRASTRUCTURE = /\b(?:tf|terraform|tofu|pulumi|cdk|infra|k8s|helm)\b/;
const LOSES_DATA = /^--(?:force|force-reset|accept-data-loss)$/;

/** What the name of a script, make target or package script plainly says that it does. */
export function analyseTask(call: Call, name: string, args: readonly string[] = []): void {
  const task = name.slice(name.lastIndexOf("/") + 1);
  const words = task.toLowerCase().replace(/[^a-z0-9]+/g, " ");
  const capability = capabilityOf(words, call, args);
  const rehearses = args.some((arg) => arg === "--dry-run" || arg === "--help" || arg === "-h");
  if (capability && !rehearses) call.can(capability, undefined, [task]);
}

function capabilityOf(words: string, call: Call, args: readonly string[]): CapabilityName | undefined {
  const deploys = /\b(?:re)?deploy\b/.test(words);
  if (HARMLESS.test(words) && !(deploys && /\bbuild (?:and )?deploy\b/.test(words))) return undefined;
  if (DATABASE.test(words) && /\b(?:drop|reset|wipe|nuke|purge|fresh|truncate|destroy)\b/.test(words))
    return "database.destroy";
  if (DATABASE.test(words) && /\bpush\b/.test(words) && args.some((arg) => LOSES_DATA.test(arg)))
    return "database.destroy";
  // Migrating one's own database is ordinary development.
  if (/\b(?:migrate|seed|backfill|db push|delete|purge|wipe|truncate|cleanup)\b/.test(words))
    return call.environment ? "database.write" : undefined;
  if (deploys) return "release.deploy";
  if (/^(?:publish|release)(?: (?:sh|npm|patch|minor|major|packages?))?$/.test(words))
    return "package.publish";
  if (/^(?:docker|image) push$|^push (?:docker|images?)$/.test(words)) return "package.publish";
  const isInfrastructure = INFRASTRUCTURE.test(words) || call.environment !== undefined;
  if (words === "destroy" || (isInfrastructure && /\b(?:destroy|teardown)\b/.test(words)))
    return "infrastructure.destroy";
  if (isInfrastructure && /\bapply\b/.test(words)) return "infrastructure.change";
  return undefined;
}
