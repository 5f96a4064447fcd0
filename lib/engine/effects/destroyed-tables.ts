import { PART } from "./parts";
import { classifySql } from "./sql";

const NAME = '[\\w."`]{1,200}';
const ON_TABLES = new RegExp(
  `^(?:drop table(?: if exists)?|truncate(?: table)?(?: only)?|delete from) (${NAME}(?: ?, ?${NAME}){0,50})(?: restart identity)?(?: cascade| restrict)?$`,
);
const IN_TABLE = new RegExp(`^(?:alter table(?: if exists)?|update) (${NAME}) (?:drop|set) `);

/** A part for each table whose data the statements destroy, or none if they may destroy anything else. */
export function destroyedTables(sql: string): string[] {
  const lists = sql
    .replace(/'[^']*'|--.*/g, " ")
    .split(";")
    .filter((statement) => classifySql(statement) === "database.destroy")
    .map((statement) => statement.replace(/\s+/g, " ").trim().toLowerCase())
    .map((statement) => (ON_TABLES.exec(statement) ?? IN_TABLE.exec(statement))?.[1]);
  if (!lists.every((list) => list !== undefined)) return [];
  return lists.flatMap((list) => list.split(",")).map((name) => PART.table(name.replace(/^.*\.|["` ]/g, "")));
}
