/** The rows of releases, and who may see and end each. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Queryable } from "@lakehouse/database";
import type { ReleaseSchema } from "@lakehouse/proto/v1";
import { timestampOf } from "@lakehouse/rpc";
import { oversees, owns } from "../../core/governance/access.ts";
import { knowsOf, mayRelease } from "../../core/governance/keepers.ts";
import { placeOfKey } from "../../core/governance/names.ts";
import type { SchemaRules } from "../../core/governance/state.ts";
import type { ProjectCaller } from "../../core/service/index.ts";

export interface ReleaseRecord {
  schema_id: number;
  /** As it is now or, if it has been dropped, as it was. */
  schema_name: string;
  table_name: string;
  column_name: string;
  ancestor: string;
  tag: string;
  released_by: string;
  released_at: Date;
}

/** A release, with the schemas of its table and of its source. */
export interface Release extends ReleaseRecord {
  schema: SchemaRules | undefined;
  source: { schema: SchemaRules; table: string; tag: string };
}

/** Leaves out those whose source has no rules left to be released from. */
export function placed({ context: { project } }: ProjectCaller, records: ReleaseRecord[]): Release[] {
  return records.flatMap((record) => {
    const from = placeOfKey(project, record.ancestor);
    const schema = project.schemasById.get(record.schema_id);
    const source = from && { ...from, tag: record.tag };
    return source ? { ...record, schema_name: schema?.name ?? record.schema_name, schema, source } : [];
  });
}

export async function readReleases(database: Queryable, asking: ProjectCaller): Promise<Release[]> {
  const text = "SELECT * FROM catalog.releases WHERE project = $1";
  return placed(asking, await database.query<ReleaseRecord>(text, [asking.context.project.name]));
}

export function seesRelease({ caller }: ProjectCaller, { schema, source }: Release): boolean {
  return oversees(caller) || mayRelease(caller, source) || (!!schema && owns(caller, schema));
}

export function releaseMessage({ caller }: ProjectCaller, release: Release) {
  const { source } = release;
  return {
    schema: release.schema_name,
    table: release.table_name,
    column: release.column_name,
    ...(knowsOf(caller, source) && { source: `${source.schema.name}.${source.table}`, tag: release.tag }),
    releasedBy: release.released_by,
    createTime: timestampOf(release.released_at),
    manageable: mayRelease(caller, source),
  } satisfies MessageInitShape<typeof ReleaseSchema>;
}
