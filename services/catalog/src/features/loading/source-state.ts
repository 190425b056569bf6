/** A project's sources, which are cached with governance. */

import { fromJson, type JsonObject } from "@bufbuild/protobuf";
import { type Source, SourceSchema } from "@lakehouse/proto/v1";
import { type CachedState, cachedIn, type ProjectRules } from "../../core/governance/state.ts";

export interface SourceRules {
  /** Its `principal` is empty. */
  definition: Source;
  principalId: string;
  createdAt: string;
}

type Row = Omit<SourceRules, "definition"> & { name: string; schema: string; definition: JsonObject };

export const sourceState: CachedState<Row, Map<string, SourceRules>> = {
  query: `SELECT s.project, o.name, s.name AS schema, principal_id AS "principalId", definition, o.created_at AS "createdAt"
    FROM catalog.sources o JOIN catalog.schemas s ON s.id = schema_id`,
  fromRows: (rows) =>
    new Map(
      rows.map(({ name, schema, definition, principalId, createdAt }) => [
        name,
        { principalId, createdAt, definition: fromJson(SourceSchema, { ...definition, name, schema }) },
      ]),
    ),
};

/** By name. */
export const sourcesIn = (project: ProjectRules): Map<string, SourceRules> => cachedIn(project, sourceState);
