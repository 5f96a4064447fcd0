import { randomBytes } from "node:crypto";
import { z } from "zod";
import { PostgresError } from "./connection";
import { settleExpressions } from "./settle-expressions";

/** A dump is a line of these, as a comment, and then `pg_dump`'s script in a form that never varies. */
const headSchema = z.object({
  /** The options of `CREATE DATABASE`. */
  creation: z.string(),
  /** `pg_dump` takes it for granted that the schema `public` exists. */
  hasPublic: z.boolean(),
  /** `pg_dump` asked `psql` to refuse backslash commands. */
  restricted: z.boolean(),
  /** From 15 on, `pg_dump` assumes another owner and other rights for `public`. */
  dumperVersion: z.number(),
});
export type DumpHead = z.infer<typeof headSchema>;
export const databaseFactsSchema = headSchema.pick({ creation: true, hasPublic: true });

const HEAD_MARK = "-- Remit dump ";
const END_MARK = "-- PostgreSQL database dump complete\n--\n";

/** Objects whose text PostgreSQL prints from a parsed form. A function's body or a comment is kept as written. */
const PRINTED_OBJECT =
  /^--\n-- Name: .*; Type: (?:TABLE|INDEX|DOMAIN|POLICY|TRIGGER|(?:MATERIALIZED )?VIEW|(?:CHECK )?CONSTRAINT);/;

/** Large objects come in a transaction of their own, whose `COMMIT` would end the restore's. */
function withoutTransaction(object: string): string {
  return object
    .replace(/^BEGIN;\n\n(?=SELECT pg_catalog\.lo_open\()/m, "")
    .replace(/(?<=^SELECT pg_catalog\.lo_close\(0\);\n\n)COMMIT;\n/m, "");
}

function settle(definitions: Buffer): Buffer {
  const objects = definitions.toString("latin1").split(/(?=^--\n-- (?:Data for )?Name: )/m);
  const settled = objects.map((object) => {
    if (object.startsWith("--\n-- Data for Name: ")) return withoutTransaction(object);
    return PRINTED_OBJECT.test(object) ? settleExpressions(object) : object;
  });
  return Buffer.from(settled.join(""), "latin1");
}

/** Leaves out the random `\restrict` key and the version numbers. Tables' rows pass through untouched. */
export function toDump(script: Buffer, facts: z.infer<typeof databaseFactsSchema>): Buffer {
  const start = script.indexOf("\nSET ");
  const end = script.lastIndexOf(END_MARK);
  if (start < 0 || end < start) throw new PostgresError("pg_dump's output is incomplete.");
  const preamble = script.toString("latin1", 0, start);
  const head: DumpHead = {
    ...facts,
    restricted: /^\\restrict /m.test(preamble),
    dumperVersion: Number(/pg_dump version (\d+)/.exec(preamble)?.[1] ?? 0),
  };

  const body = script.subarray(start, end + END_MARK.length);
  const rowsEnd = Math.max(body.lastIndexOf("\n\\.\n"), 0);
  const rowsStart = Math.min(Math.max(body.indexOf(" FROM stdin;\n"), 0), rowsEnd);
  return Buffer.concat([
    Buffer.from(HEAD_MARK + JSON.stringify(head)),
    settle(body.subarray(0, rowsStart)),
    body.subarray(rowsStart, rowsEnd),
    settle(body.subarray(rowsEnd)),
  ]);
}

export function readHead(dump: Buffer): DumpHead {
  const isWhole =
    dump.toString("latin1", 0, HEAD_MARK.length) === HEAD_MARK &&
    dump.subarray(-END_MARK.length).toString("latin1") === END_MARK;
  if (!isWhole) throw new PostgresError("This is not a whole dump, so nothing was restored.");
  return headSchema.parse(JSON.parse(dump.toString("utf8", HEAD_MARK.length, dump.indexOf("\n"))));
}

/** With a key that nobody knows, nothing that was stored in the database can make `psql` run a program. */
export function restriction({ restricted }: DumpHead): string {
  return restricted ? `\\restrict ${randomBytes(24).toString("hex")}\n` : "";
}
