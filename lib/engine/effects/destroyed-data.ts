import { PART } from "./parts";
import { classifySql } from "./sql";

const NAME = '[\\w."`]{1,200}';
const ON_TABLES = new RegExp(
  `^(?:drop table(?: if exists)?|truncate(?: table)?(?: only)?|delete from) (${NAME}(?: ?, ?${NAME}){0,50})(?: restart identity)?(?: cascade| restrict)?$`,
);
const IN_TABLE = new RegExp(`^(?:alter table(?: if exists)?|update) (${NAME}) (?:drop|set) `);

const DROPS_DATABASE = /^drop database(?: if exists)? ["`]?([\w-]{1,200})["`]?(?: with \(force\))?$/;

/** A part for each table or database whose data the statements destroy, or none if they may destroy anything else. */
export function destroyedData(sql: string): string[] {
  const parts = sql
    .replace(/'[^']*'|--.*/g, " ")
    .split(";")
    .filter((statement) => classifySql(statement) === "database.destroy")
    .map((statement) => partsOf(statement.replace(/\s+/g, " ").trim().toLowerCase()));
  return parts.every((each) => each !== undefined) ? parts.flat() : [];
}

function partsOf(statement: string): string[] | undefined {
  const database = DROPS_DATABASE.exec(statement)?.[1];
  if (database !== undefined) return [PART.database(database)];
  const tables = (ON_TABLES.exec(statement) ?? IN_TABLE.exec(statement))?.[1];
  return tables?.split(",").map((name) => PART.table(name.replace(/^.*\.|["` ]/g, "")));
}
