/** Gives an engine the rows of system views that a plan carries, for as long as that plan has the engine. */
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Engine } from "@lakehouse/engine";
import { systemTable } from "@lakehouse/plans";
import { quoteName, quoteText } from "@lakehouse/sql";
import type { Execution } from "./engines.ts";

export async function withSystemRows<T>(
  engine: Engine,
  { plan, signal }: Execution,
  work: () => Promise<T>,
): Promise<T> {
  const nameAt = (index: number): string => quoteName(systemTable(index)[2]);
  try {
    for (const [index, { columns, gzip }] of plan.systemRows.entries()) {
      // An engine trusts what it has cached under a file's name.
      const path = join(engine.folder, `${crypto.randomUUID()}.json.gz`);
      const types = columns.map(({ name, type }) => `${quoteText(name)}: ${quoteText(type)}`);
      const scan = `read_json(${quoteText(path)}, format = 'newline_delimited', columns = {${types}}, hive_partitioning = false)`;
      await writeFile(path, gzip)
        .then(() => engine.query(`CREATE OR REPLACE TEMP TABLE ${nameAt(index)} AS FROM ${scan}`, {}, signal))
        .finally(() => rm(path, { force: true }));
    }
    return await work();
  } finally {
    for (const index of plan.systemRows.keys())
      await engine.query(`DROP TABLE IF EXISTS temp.main.${nameAt(index)}`).catch(() => engine.kill());
  }
}
