/** Whether erased rows may live on outside tables, as far as sources and the audit trail tell. */
import type { Queryable } from "@lakehouse/database";
import { isRaw } from "../../core/governance/layout.ts";
import type { ProjectRules } from "../../core/governance/state.ts";
import { sourcesIn } from "../loading/source-state.ts";
import type { Past } from "./past.ts";

export async function remainsOf(database: Queryable, project: ProjectRules, tables: Past[]) {
  const names = tables.flatMap(({ fullNames }) => fullNames.map(({ name }) => name));
  // A lone comment is catalog's own description of a load or a job.
  const [trail] = await database.query<{ loads: boolean; literals: boolean }>(
    `SELECT EXISTS (SELECT FROM catalog.audit_records WHERE project = $1 AND tables_written && $2 AND details ? 'source') AS loads,
       EXISTS (SELECT FROM catalog.audit_records WHERE project = $1 AND tables_read || tables_behind || tables_written && $2
         AND sql !~ '^-- [^\\n]*$' AND (text_id IS NOT NULL OR sql ~ $3)) AS literals`,
    [project.name, names, String.raw`'|\m\d|\$\w*\$|--|/\*(?! \? \*/)`],
  );
  const isLoaded =
    tables.some(({ place }) => isRaw(project, place.schema.name)) ||
    sourcesIn(project)
      .values()
      .some(({ definition }) => names.includes(`${definition.schema}.${definition.table}`));
  return { hasOriginals: isLoaded || trail?.loads, hasLiterals: trail?.literals };
}
