import type {
  SqlDriverAdapter,
  SqlDriverAdapterFactory,
  SqlQuery,
  Transaction,
} from "@prisma/driver-adapter-utils";
import type { Turns } from "./turns";

/** SQLite's own limit. Prisma would assume the 999 of old builds, which one full page of a list exceeds. */
export const MAX_PARAMETERS = 32_766;

const statement = (sql: string): SqlQuery => ({ sql, args: [], argTypes: [] });

/**
 * Runs everything on one SQLite connection, one user at a time. The stock adapter opens a connection for
 * each transaction and never closes it. A query on the outer client waits for the open transaction, so
 * code inside one must use only that transaction.
 */
export function singleConnection(factory: SqlDriverAdapterFactory, turns: Turns): SqlDriverAdapterFactory {
  return {
    provider: factory.provider,
    adapterName: factory.adapterName,
    connect: async () => takingTurns(await factory.connect(), turns),
  };
}

function takingTurns(connection: SqlDriverAdapter, turns: Turns): SqlDriverAdapter {
  return {
    provider: connection.provider,
    adapterName: connection.adapterName,
    getConnectionInfo: () => ({ maxBindValues: MAX_PARAMETERS, supportsRelationJoins: false }),
    queryRaw: (query) => turns.take(() => connection.queryRaw(query)),
    executeRaw: (query) => turns.take(() => connection.executeRaw(query)),
    executeScript: (script) => turns.take(() => connection.executeScript(script)),
    dispose: () => turns.take(() => connection.dispose()),
    async startTransaction() {
      const endTurn = await turns.next();
      try {
        await connection.executeRaw(statement("BEGIN IMMEDIATE"));
      } catch (error) {
        endTurn();
        throw error;
      }
      return openTransaction(connection, endTurn);
    },
  };
}

function openTransaction(connection: SqlDriverAdapter, endTurn: () => void): Transaction {
  let open = true;
  const ended = (): Promise<never> => Promise.reject(new Error("The transaction has ended"));
  // SQLite may have rolled back already, after a full disk for one.
  const rollBack = (): Promise<unknown> =>
    connection.executeRaw(statement("ROLLBACK")).catch(() => undefined);

  return {
    provider: connection.provider,
    adapterName: connection.adapterName,
    options: { usePhantomQuery: true },
    queryRaw: (query) => (open ? connection.queryRaw(query) : ended()),
    executeRaw: (query) => (open ? connection.executeRaw(query) : ended()),
    async commit() {
      if (!open) return ended();
      open = false;
      try {
        await connection.executeRaw(statement("COMMIT"));
      } catch (error) {
        await rollBack();
        throw error;
      } finally {
        endTurn();
      }
    },
    async rollback() {
      if (!open) return;
      open = false;
      await rollBack();
      endTurn();
    },
  };
}
