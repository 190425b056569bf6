/** Lists a project's tables for maintenance, with what is set on each. */

import type { MessageInitShape } from "@bufbuild/protobuf";
import { namesGivenUp, snapshotAtTime, storedTables } from "@lakehouse/ducklake";
import type { ListKeptTablesResponseSchema } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { targetKey } from "../../core/governance/names.ts";
import type { Catalog } from "../../core/service/index.ts";
import { fitted, readClusterings } from "../../core/store/clustering.ts";
import { dayMs, defaultDays, readRetentionSettings, retentionOf } from "./retention.ts";

export async function listKeptTables(
  catalog: Catalog,
  name: string,
  only: string,
): Promise<MessageInitShape<typeof ListKeptTablesResponseSchema>> {
  const { database, ledger } = catalog;
  // This order ensures that every commit before `now` is applied, and governance has each stored table's schema.
  const now = Date.now();
  const stored = await storedTables(ledger, name);
  await catalog.commits.apply(name);
  const project = (await catalog.store.current()).projects.get(name);
  if (!project) throw new LakehouseError("NOT_FOUND", `There is no project "${name}".`);

  const settings = await readRetentionSettings(database, name);
  const schemas = new Map(project.schemas.values().flatMap((schema) => schema.lakeIds.map((id) => [id, schema])));
  // A rename can shorten a table's retention, so its former names' retentions still apply for a day.
  const yesterday = await appliedAt(catalog, name, now - dayMs);
  const former = Map.groupBy(stored.length > 0 ? await namesGivenUp(ledger, name, yesterday) : [], ({ id }) => id);
  const tables = stored
    .map((table) => {
      const schema = schemas.get(table.schemaId);
      const inForce = [table, ...(former.get(table.id) ?? [])].map(({ name }) =>
        schema ? retentionOf(project, settings, schema, name, now).daysInForce : defaultDays.other,
      );
      const days = Math.max(...inForce);
      return { ...table, schema, days, target: schema ? targetKey(schema, table.name) : "" };
    })
    .filter(({ target }) => !only || target === only);

  const cutOffs = new Map([[1, yesterday]]);
  for (const days of new Set(tables.map((table) => table.days)))
    cutOffs.set(days, await appliedAt(catalog, name, now - days * dayMs));
  const cutOffOf = ({ days }: { days: number }): number => cutOffs.get(days) ?? 0;
  const versions = await versionsAt(
    catalog,
    tables.map((table) => ({ schema: table.schema?.id, id: table.id, snapshot: cutOffOf(table) })),
  );

  const clusterings = await readClusterings(database, name);
  const shape = await catalog.shapes(name, project.shapeId);
  function clusteringOf(id: number, target: string) {
    const set = clusterings.get(target);
    const live = shape.byId.get(id);
    if (!set || live?.kind !== "table") return undefined;
    const { keep, fileBytes, snapshotId } = fitted(set, live.columns);
    return { keepClustered: keep, fileBytes: BigInt(fileBytes), clusteredSnapshotId: BigInt(snapshotId) };
  }

  return {
    project: { name, bucket: project.bucket },
    horizon: BigInt(Math.min(...cutOffs.values())),
    tables: tables.map((table) => {
      const { id, target, schema, droppedAt, oldest } = table;
      const ended = droppedAt !== null && droppedAt <= cutOffOf(table);
      const keepFrom = ended ? droppedAt : schema ? (versions.get(id) ?? 0) : cutOffOf(table);
      return {
        id: BigInt(id),
        target,
        schema: schema?.name,
        table: table.name,
        dropped: droppedAt !== null,
        floor: BigInt(oldest),
        keepFrom: BigInt(keepFrom),
        ...clusteringOf(id, target),
      };
    }),
  };
}

/** The snapshot that was the newest at a time, or the last that has been applied if that is older. */
async function appliedAt({ database, ledger }: Catalog, project: string, timeMs: number): Promise<number> {
  const snapshot = await snapshotAtTime(ledger, project, String(timeMs * 1000));
  const text = "SELECT least(settled_id, $2) AS id FROM catalog.projects WHERE name = $1";
  return (await database.query<{ id: number }>(text, [project, snapshot?.id ?? 0]))[0]?.id ?? 0;
}

/** Each table's version at its cut-off. It is kept however old, as it was current when the retention window began. */
async function versionsAt({ database }: Catalog, tables: { schema?: number; id: number; snapshot: number }[]) {
  const rows = await database.query<{ id: number; version: number | null }>(
    `SELECT id, (SELECT max(snapshot_id) FROM catalog.table_versions
         WHERE schema_id = t.schema AND table_id = t.id AND snapshot_id <= t.snapshot) AS version
     FROM json_to_recordset($1) AS t(schema bigint, id bigint, snapshot bigint)`,
    [JSON.stringify(tables)],
  );
  return new Map(rows.map(({ id, version }) => [id, version]));
}
