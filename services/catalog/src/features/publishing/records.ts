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
  /** The table is left out of its schema's publication. */
  excluded: boolean;
}

/** An empty `project` reads the publications of all projects. */
export function readPublications(database: Queryable, project: string): Promise<PublicationRecord[]> {
  return database.query<PublicationRecord>(
    `SELECT project, schema_id AS "schemaId", table_name AS table, copy, chosen_under AS "chosenUnder", excluded
     FROM catalog.publications JOIN catalog.schemas ON id = schema_id WHERE $1 IN ('', project)`,
    [project],
  );
}

/** Copies a renamed table's publication to its new name, unless that name already has one. */
export const copyPublication: TableFollower = async (transaction, { schemaId, name, renamedFrom }) => {
  if (!renamedFrom || isScratchName(name)) return;
  await transaction.query(
    `INSERT INTO catalog.publications SELECT schema_id, $2, copy, chosen_under, excluded FROM catalog.publications
     WHERE schema_id = $1 AND table_name = $3 ON CONFLICT DO NOTHING`,
    [schemaId, name, renamedFrom],
  );
};
