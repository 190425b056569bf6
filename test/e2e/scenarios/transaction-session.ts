/** A scenario's statements in transactions, each as long as one person goes on. */
import { createClient } from "@lakehouse/client";
import type { Lake } from "../harness/lake.ts";
import type { Session } from "./protocols.ts";

/** These are about versions, of which a transaction makes only one. */
const needsVersions = /\b(AT ?\(|RESTORE|UNDROP|HISTORY)/i;

export async function transactionSession({ url }: Lake, token: string): Promise<Session> {
  const session = await createClient({ url, token }).session();
  let isOpen = false;

  async function commit(): Promise<void> {
    if (isOpen) await session.query("COMMIT").finally(() => (isOpen = false));
  }

  return {
    async query(sql, options) {
      if (needsVersions.test(sql)) await commit();
      if (sql.startsWith("REFRESH")) return commit().then(() => session.query(sql, options));
      if (!isOpen) await session.query("BEGIN");
      isOpen = true;
      await session.query("SAVEPOINT step");
      const result = await session.query(sql, options).catch(async (error) => {
        await session.query("ROLLBACK TO step");
        throw error;
      });
      if (needsVersions.test(sql)) await commit();
      return result;
    },
    commit,
    close: session.close,
  };
}
