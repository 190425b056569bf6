/** The steps that check and empty the partition that a load replaces. `keys` are quoted. Pure. */
import { change, type Step } from "../../core/decide/decision.ts";

export function onePartitionCheck(staged: string, keys: string[]): Step {
  const value = `SELECT format('The file holds {} partitions, and replaces exactly one.', count(*))
    FROM (SELECT DISTINCT ${keys} FROM ${staged}) HAVING count(*) <> 1`;
  return { kind: { case: "check", value } };
}

export function emptyPartition(table: string, staged: string, keys: string[]): Step {
  const same = keys.map((key) => `old.${key} IS NOT DISTINCT FROM new.${key}`).join(" AND ");
  return change(
    `DELETE FROM ${table} AS old USING (SELECT DISTINCT ${keys} FROM ${staged}) AS new WHERE ${same}`,
    true,
  );
}
