import { posix } from "node:path";
import type { Place } from "./effect";
import type { EffectList } from "./effect-list";
import { environmentOf } from "./environment";
import { spell } from "./marks";
import { isWithin } from "./paths";

const SETTINGS = /(?:^|\/)\.env(?:\.(?:local|dev|development|staging|prod|production)){0,2}\*?$/;
const DATABASE = /\.(?:db|sqlite3?|duckdb)\*?$/;
const KEEPS_DATA = /(?:^|\/)(?:data|database|db|storage|prisma|instance|backups?)\//;
const DISPOSABLE =
  /(?:^|[^a-z])(?:test|te?mp|fixture|example|repro|scratch|cache|e2e|build|dist|node_modules)/i;

/**
 * Records the loss of a workspace file that git is unlikely to hold: local settings, or a database that lies where
 * applications keep theirs. A database elsewhere is as often one that the agent made to reproduce a bug.
 */
export function noteLoss(effects: EffectList, absolute: string, { workspace }: Place): void {
  if (!isWithin(absolute, workspace)) return;
  const path = spell(absolute.slice(workspace.length + 1));
  if (DISPOSABLE.test(path)) return;
  if (SETTINGS.test(path)) effects.capability("git.discard", path);
  else if (DATABASE.test(path) && (KEEPS_DATA.test(path) || environmentOf([posix.basename(path)])))
    effects.capability("database.destroy", path);
}
