import { Prisma, type Db } from "./client";
import { MAX_PARAMETERS } from "./single-connection";

type Cell = string | number | bigint | null;

/** Several times quicker than `createMany`. `table` and the rows' keys are trusted names, never input. */
export async function insertRows(
  db: Db,
  table: Prisma.ModelName,
  rows: Record<string, Cell>[],
): Promise<void> {
  const columns = Object.keys(rows[0] ?? {});
  const target = Prisma.raw(`"${table}" (${columns.map((column) => `"${column}"`).join(",")})`);
  const rowsPerStatement = Math.floor(MAX_PARAMETERS / columns.length);
  for (let start = 0; start < rows.length; start += rowsPerStatement) {
    const tuples = rows.slice(start, start + rowsPerStatement).map((row) =>
      Prisma.join(
        columns.map((column) => row[column]),
        ",",
        "(",
        ")",
      ),
    );
    await db.$executeRaw`INSERT INTO ${target} VALUES ${Prisma.join(tuples)}`;
  }
}
