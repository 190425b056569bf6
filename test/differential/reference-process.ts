/** DuckDB 2.0 with plain tables. It needs a process of its own, since no two versions of the library can share one. */
import { DuckDBInstance } from "duckdb-2";

const offline = { autoinstall_known_extensions: "false", autoload_known_extensions: "false" };
const connection = await (await DuckDBInstance.create(":memory:", { ...offline, threads: "1" })).connect();
// Its optimiser has wrong answers of its own, such as for a LEFT JOIN on `a = b OR a = b`.
await connection.run("SET TimeZone = 'UTC'; PRAGMA disable_optimizer");

process.on("message", async (sql: string) => {
  // Without its optimiser, a window takes quadratic time, which on the largest tables is hours.
  const deadline = setTimeout(() => connection.interrupt(), 30_000);
  try {
    process.send?.({ rows: (await connection.runAndReadAll(sql)).getRowsJson() });
  } catch (error) {
    process.send?.({ error: (error as Error).message });
  } finally {
    clearTimeout(deadline);
  }
});
