import type { Queryable } from "@lakehouse/database";
import type { TableFollower } from "../../core/commits/effects.ts";
import { isScratchName } from "../../core/decide/layers.ts";

export type Choice = "governed" | "whole";

export interface PublicationRecord {
  project: string;
  schemaId: number;
  /** Empty for the whole schema. */
  table: string;
  copy: Choice | null;
  chosenUnder: string[];
  /** For a whole schema, the tables that are left out. */
  excludedTables: string[];
}

/** An empty `project` reads the publications of all projects. */
export function readPublications(database: Queryable, project: string): Promise<PublicationRecord[]> {
  return database.query<PublicationRecord>(
    `SELECT project, schema_id AS "schemaId", table_name AS table, copy, chosen_under AS "chosenUnder",
       array(SELECT e.table_name FROM catalog.publication_exclusions e
         WHERE e.schema_id = p.schema_id AND p.table_name = '' ORDER BY 1) AS "excludedTables"
     FROM catalog.publications p JOIN catalog.schemas ON id = schema_id WHERE $1 IN ('', project)`,
    [project],
  );
}

/** Copies a renamed table's publication or exclusion to its new name, unless that name already has either. */
export const copyPublication: TableFollower = async (transaction, { schemaId, name, renamedFrom }) => {
  if (!renamedFrom || isScratchName(name)) return;
  await transaction.query(
    `WITH taken AS (
       SELECT FROM catalog.publications WHERE (schema_id, table_name) = ($1, $2)
       UNION ALL SELECT FROM catalog.publication_exclusions WHERE (schema_id, table_name) = ($1, $2)
     ), excluded AS (
       INSERT INTO catalog.publication_exclusions SELECT schema_id, $2 FROM catalog.publication_exclusions
       WHERE (schema_id, table_name) = ($1, $3) AND NOT EXISTS (TABLE taken) ON CONFLICT DO NOTHING
     )
     INSERT INTO catalog.publications SELECT schema_id, $2, copy, chosen_under FROM catalog.publications
     WHERE (schema_id, table_name) = ($1, $3) AND NOT EXISTS (TABLE taken) ON CONFLICT DO NOTHING`,
    [schemaId, name, renamedFrom],
  );
};
