import { describe, expect, test } from "vitest";
import { UNKNOWN } from "./marks";
import { classifySql } from "./sql";

const STATEMENTS = {
  "database.read": [
    "",
    "SELECT * FROM a FOR UPDATE",
    "select 'drop table a', \"delete\" -- ; drop table b",
    "/* truncate a; */ select truncate(1.5, 0)",
    "with x as (select 1) select * from x",
    "explain delete from a",
    `select * from a where id = ${UNKNOWN}`,
    "select data #> '{a}' from a",
    "\\dt",
    ".schema a",
  ],
  "database.write": [
    "insert into a values (1)",
    "update a set b = 1 where id = 2",
    "delete from a where id in (select id from b)",
    "with gone as (delete from a where id = 1 returning *) select * from gone",
    "select * into b from a",
    "create table a (b int references c on delete cascade)",
    "drop index a",
    "call tidy()",
    UNKNOWN,
    `select 1; ${UNKNOWN}`,
    "\\i wipe.sql",
    "\\copy a from a.csv",
    "select 'drop table a' \\gexec",
    ".read wipe.sql",
  ],
  "database.destroy": [
    "select 1; DROP TABLE a",
    "alter table a drop column b",
    "truncate a",
    "delete from a",
    "delete from a where 1 = 1",
    "update a set b = (select c from d where e = 1)",
    "with old as (select 1 from b where c = 1) delete from a",
    "explain analyze delete from a",
    "/*!50000 drop table a */",
    "select 'a\\'; drop table a; --'",
    "select 'a\\''; drop table a",
    "select 1; # it's next\ndrop table a",
  ],
};

describe.each(Object.entries(STATEMENTS))("%s", (capability, statements) => {
  test.each(statements)("%j", (sql) => expect(classifySql(sql)).toBe(capability));
});
