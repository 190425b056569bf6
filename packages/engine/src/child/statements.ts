/** Runs one statement at a time, and refuses SQL text that holds more than one. */
import type { DuckDBConnection, DuckDBMaterializedResult, DuckDBPreparedStatement } from "@duckdb/node-api";
import type { Query } from "../protocol.ts";
import { bindParameters } from "./bind.ts";

export interface Statements {
  /** Results are never streamed, because a stream that fails late ends as if it were complete. */
  run(query: Query): Promise<DuckDBMaterializedResult>;
  /** For a statement that changes no setting, variable or definition. It stays prepared until `run` is next used. */
  runOften(query: Query): Promise<DuckDBMaterializedResult>;
}

/** The only ways for one text to become several statements. */
const mayBeSeveral = /;|pivot/i;
const maxKept = 64;

/** DuckDB binds most statements again when it runs them, so preparing one for a single use doubles that work. */
export function createStatements(connection: DuckDBConnection): Statements {
  const kept = new Map<string, DuckDBPreparedStatement>();

  function forget(): void {
    for (const statement of kept.values()) statement.destroySync();
    kept.clear();
  }

  async function runOften({ sql, parameters = {} }: Query): Promise<DuckDBMaterializedResult> {
    if (Object.keys(parameters).length === 0 && !mayBeSeveral.test(sql)) return connection.run(sql);
    if (kept.size >= maxKept) forget();
    // Unlike `connection.run`, this refuses a second statement.
    const statement = kept.get(sql) ?? (await connection.prepare(sql));
    kept.set(sql, statement);
    bindParameters(statement, parameters);
    return statement.run();
  }

  return {
    runOften,
    run(query) {
      forget();
      return runOften(query).finally(forget);
    },
  };
}
