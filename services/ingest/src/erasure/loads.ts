import type { ErasureTask } from "@lakehouse/proto/internal";
import { named } from "@lakehouse/statements";

/** SQL for the loads into an erasure's tables. `tablesOf` gives its two values. */
export const ofTables = `project = $1 AND EXISTS (
  SELECT FROM json_to_recordset($2) AS named(target text, until timestamptz)
  WHERE named.target = loads.target AND (landed_at < until) IS NOT FALSE)`;

export function tablesOf({ project, targets }: ErasureTask): [string, string] {
  const names = targets.map(({ target, untilMs }) => ({ target, until: untilMs && new Date(Number(untilMs)) }));
  return [named(project).name, JSON.stringify(names)];
}
