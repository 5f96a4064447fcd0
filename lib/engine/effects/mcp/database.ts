import { classifySql, type DatabaseCapability } from "../sql";
import type { ToolCall, ToolFamily } from "./tool-call";

/** Of the PostgreSQL, SQLite, MySQL, Supabase and Neon servers. */
const TAKES_SQL = /^(?:(?:read|write|mysql|execute)_query|(?:execute|run)_sql|create_table|apply_migration)$/;

/** MongoDB's server. */
const FIXED = new Map<string, DatabaseCapability>([
  ["find", "database.read"],
  ["count", "database.read"],
  ["insert-many", "database.write"],
  ["create-index", "database.write"],
  ["create-collection", "database.write"],
  ["drop-collection", "database.destroy"],
  ["drop-database", "database.destroy"],
]);

function ofDocuments({ tool, given }: ToolCall): DatabaseCapability | undefined {
  if (typeof given.database !== "string") return undefined;
  if (tool === "aggregate")
    return /"\$(?:out|merge)"/.test(JSON.stringify(given)) ? "database.destroy" : "database.read";
  if (tool !== "update-many" && tool !== "delete-many") return FIXED.get(tool);
  return Object.keys(Object(given.filter) as object).length > 0 ? "database.write" : "database.destroy";
}

export function useDatabase(call: ToolCall, capability: DatabaseCapability): void {
  call.use(capability === "database.read" ? "read" : "write", true);
  call.effects.capability(capability, call.server, call.environment);
}

/** A `query` may be in another language, whose changes would not be recognised. */
const OPENS_AS_SQL =
  /^\s*(?:--|\/\*|(?:select|with|insert|update|delete|create|alter|drop|truncate|explain|show|pragma|begin)\s)/i;

export const databaseTools: ToolFamily = (call) => {
  const takesSql = TAKES_SQL.test(call.tool) || (call.tool === "query" && "sql" in call.given);
  const texts = takesSql ? ["sql", "query"].flatMap((name) => call.text(name) ?? []) : [];
  const isSql = texts.length > 0 && texts.every((text) => OPENS_AS_SQL.test(text));
  const capabilities = isSql ? texts.map(classifySql) : [ofDocuments(call) ?? []].flat();
  for (const capability of capabilities) useDatabase(call, capability);
  return capabilities.length > 0;
};
