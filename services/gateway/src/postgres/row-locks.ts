/** `SELECT … FOR UPDATE`. A lake locks no rows, so it takes their tables' locks, as a write would, and then reads. */
import { quoteName } from "@lakehouse/sql";
import { lockingRead } from "@lakehouse/sql/postgres";
import { placeholdersIn } from "./parameters.ts";
import type { SqlRunner } from "./sql-runner.ts";

export function withRowLocks(runner: SqlRunner): SqlRunner {
  return {
    ...runner,
    describe: (asked) => runner.describe({ ...asked, sql: lockingRead(asked.sql)?.query ?? asked.sql }),
    async read(asked) {
      const { query = asked.sql, tables = [] } = lockingRead(asked.sql) ?? {};
      for (const table of tables) {
        // It changes no row, so it leaves no version.
        const sql = `DELETE FROM ${quoteName(...table)} WHERE false /* FOR UPDATE */`;
        const command = { kind: "write", tag: "DELETE", counted: true } as const;
        await runner.write({ ...asked, command, sql, placeholders: placeholdersIn("", []), values: [], last: false });
      }
      return runner.read({ ...asked, sql: query });
    },
  };
}
