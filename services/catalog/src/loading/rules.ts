/** A project's rules for loading, as the cached governance state has them. */
import { fromJson, type JsonObject } from "@bufbuild/protobuf";
import { type Source, SourceSchema } from "@lakehouse/proto/lakehouse/v1/sources_pb";
import type { Check } from "@lakehouse/sql/checks";

export interface Layer {
  name: string;
  raw: boolean;
  pattern: string;
}

export interface Layout {
  layers: Layer[];
  uniqueNames: boolean;
  environment: string;
}

export interface SourceRules {
  /** Its `principal` is empty. */
  definition: Source;
  principalId: string;
  createdAt: string;
}

export interface LoadingRules {
  layout: Layout;
  sources: Map<string, SourceRules>;
  /** By `schema.table`. */
  checks: Map<string, Check[]>;
}

const layer = (name: string, pattern = ""): Layer => ({ name, raw: name === "raw", pattern });

export const presets = {
  medallion: { layers: [layer("raw"), layer("curated")], uniqueNames: false, environment: "dev" },
  dbt: {
    layers: [
      layer("raw", "<source>__<entity>"),
      layer("staging", "stg_<source>__<entity>"),
      layer("intermediate", "int_<name>"),
      layer("marts"),
    ],
    uniqueNames: true,
    environment: "dev",
  },
} satisfies Record<string, Layout>;

export interface LoadingRow {
  project: string;
  layout: Layout | null;
  sources: (Omit<SourceRules, "definition"> & { name: string; schema: string; definition: JsonObject })[] | null;
  checks: Record<string, Check[]> | null;
}

/** The columns and clauses that select a `LoadingRow` for each project. */
export const loadingPart = `name AS project, layout,
  (SELECT json_agg(json_build_object('name', o.name, 'schema', s.name, 'principalId', principal_id,
     'definition', definition, 'createdAt', o.created_at))
   FROM catalog.sources o JOIN catalog.schemas s ON s.id = schema_id WHERE s.project = p.name) AS sources,
  (SELECT json_object_agg(s.name || '.' || table_name, checks)
   FROM catalog.table_checks JOIN catalog.schemas s ON s.id = schema_id WHERE s.project = p.name) AS checks
  FROM catalog.projects p`;

export function loadingRules(row: LoadingRow | undefined): LoadingRules {
  const sources = (row?.sources ?? []).map(({ name, schema, definition, ...rest }): [string, SourceRules] => [
    name,
    { ...rest, definition: fromJson(SourceSchema, { ...definition, name, schema }) },
  ]);
  return {
    layout: row?.layout ?? presets.medallion,
    sources: new Map(sources),
    checks: new Map(Object.entries(row?.checks ?? {})),
  };
}

/** How ingest's records name a table: by its schema's id, which a rename keeps and a new schema doesn't inherit. */
export function targetKey(schema: { id: number }, table: string): string {
  return `${schema.id}.${table}`;
}
