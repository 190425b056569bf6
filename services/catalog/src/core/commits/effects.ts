/** Updates governance after DDL. Renaming a table copies its grants and policies, and the old name keeps them too. */

import type { Queryable } from "@lakehouse/database";
import type { RelationShape, SchemaShape } from "@lakehouse/ducklake";
import type { Keyring } from "@lakehouse/runtime";
import { foldName } from "@lakehouse/sql";
import type { Intent } from "../audit/records.ts";
import { newDigestSecret } from "../governance/digest-secrets.ts";
import type { ColumnMask, Policy } from "../governance/state.ts";
import { definitionOf } from "../guard/view-definition.ts";
import { copyClustering, renameClusteredColumn } from "../store/clustering.ts";
import type { TableChange } from "../store/differences.ts";

export async function addSchema(
  transaction: Queryable,
  keys: Keyring,
  project: string,
  schema: { id: number; name: string },
  { schemaId, ownerId, mount }: Pick<Intent, "schemaId" | "ownerId" | "mount">,
): Promise<void> {
  await transaction.query(
    `INSERT INTO catalog.schemas (id, project, name, lake_ids, owner_id, digest_secret, mount) OVERRIDING SYSTEM VALUE
     VALUES (coalesce($7, nextval(pg_get_serial_sequence('catalog.schemas', 'id'))), $1, $2, $3, $4, $5, $6)`,
    [project, foldName(schema.name), [schema.id], ownerId, newDigestSecret(keys), mount, schemaId],
  );
}

/** Its policies and tags are kept, for the tables that were built from it. */
export async function dropSchema(transaction: Queryable, project: string, { name }: SchemaShape): Promise<void> {
  await transaction.query(
    `WITH dropped AS (DELETE FROM catalog.schemas WHERE project = $1 AND name = $2 RETURNING *), rules AS (
       SELECT id, project, name, owner_id, digest_secret,
         (SELECT coalesce(json_agg(json_build_object('table', table_name, 'policy', policy) ORDER BY p.id), '[]')
          FROM catalog.policies p WHERE schema_id = dropped.id) AS policies,
         (SELECT coalesce(json_agg(json_build_object('table', table_name, 'column', column_name, 'tag', tag)), '[]')
          FROM catalog.tags WHERE schema_id = dropped.id) AS tags
       FROM dropped
     ) INSERT INTO catalog.dropped_schemas SELECT * FROM rules WHERE json_array_length(policies) + json_array_length(tags) > 0`,
    [project, foldName(name)],
  );
}

export async function renameSchema(transaction: Queryable, project: string, from: string, to: SchemaShape) {
  await transaction.query(
    "UPDATE catalog.schemas SET name = $3, lake_ids = lake_ids || $4::bigint WHERE project = $1 AND name = $2",
    [project, from, foldName(to.name), to.id],
  );
}

/** A table that was renamed or dropped, or of which a column was. Names are in lower case. */
export interface MovedTable extends Omit<TableChange, "relation"> {
  schemaId: number;
  name: string;
}

/** Brings what a feature has set on a table into step with a commit, in the transaction that applies it. */
export type TableFollower = (transaction: Queryable, table: MovedTable) => Promise<void>;

export async function followTable(
  transaction: Queryable,
  project: string,
  { operation, relation, renamedFrom, columns }: TableChange,
  followers: TableFollower[],
): Promise<void> {
  const hasMoved = !!renamedFrom || operation === "drop" || columns.length > 0;
  if (!hasMoved && relation.kind !== "view") return;
  const schema = await schemaOf(transaction, project, relation);
  if (!schema) return;
  const table: Place = [schema.id, foldName(relation.name)];
  if (renamedFrom) await copyRules(transaction, table, renamedFrom);
  if (relation.kind === "view") {
    const sources = (operation !== "drop" && definitionOf(relation)?.reads) || [];
    await setViewSources(transaction, table, renamedFrom, sources);
  }
  if (columns.length > 0) await followColumns(transaction, table, columns);
  const moved = { schemaId: schema.id, name: foldName(relation.name), operation, renamedFrom, columns };
  if (hasMoved) for (const follow of followers) await follow(transaction, moved);
}

/** It goes by DuckLake's id: if a schema's creation could not be applied, the row with its name is another schema's. */
export async function schemaOf(
  transaction: Queryable,
  project: string,
  relation: RelationShape,
): Promise<{ id: number } | undefined> {
  const text = "SELECT id FROM catalog.schemas WHERE project = $1 AND $2 = ANY(lake_ids)";
  return (await transaction.query<{ id: number }>(text, [project, relation.schema.id]))[0];
}

type Place = [schemaId: number | undefined, table: string];

async function setViewSources(
  transaction: Queryable,
  view: Place,
  formerName: string | undefined,
  sources: string[],
): Promise<void> {
  await transaction.query(
    `WITH ended AS (
       DELETE FROM catalog.view_sources WHERE schema_id = $1 AND (table_name = $3 OR (table_name = $2 AND source <> ALL($4)))
     ) INSERT INTO catalog.view_sources SELECT $1, $2, unnest($4::text[]) ON CONFLICT DO NOTHING`,
    [...view, formerName, sources],
  );
}

async function copyRules(transaction: Queryable, to: Place, from: string): Promise<void> {
  await copyClustering(transaction, to, from);
  const old = "WHERE schema_id = $1 AND table_name = $3";
  await transaction.query(
    `WITH grants AS (
       INSERT INTO catalog.grants SELECT project, schema_id, $2, privilege, grantee_id FROM catalog.grants ${old}
       ON CONFLICT DO NOTHING
     ), checks AS (
       INSERT INTO catalog.table_checks SELECT schema_id, $2, checks FROM catalog.table_checks ${old}
       ON CONFLICT (schema_id, table_name) DO UPDATE SET checks = (
         SELECT jsonb_agg(DISTINCT value) FROM jsonb_array_elements(table_checks.checks || excluded.checks))
     ), tags AS (
       INSERT INTO catalog.tags SELECT schema_id, $2, column_name, tag, dormant FROM catalog.tags ${old}
       ON CONFLICT DO NOTHING
     )
     INSERT INTO catalog.policies (schema_id, table_name, policy) SELECT schema_id, $2, policy FROM catalog.policies ${old}
     AND policy NOT IN (SELECT policy FROM catalog.policies WHERE schema_id = $1 AND table_name = $2)`,
    [...to, from],
  );
}

/** Masks and tags go to a column's new name. The old name keeps them, dormant, for time travel and if it is reused. */
async function followColumns(transaction: Queryable, table: Place, columns: TableChange["columns"]): Promise<void> {
  for (const { from, to } of columns) if (to) await renameClusteredColumn(transaction, table, from, to);
  const onTable = "WHERE schema_id = $1 AND table_name = $2";
  const tags = await transaction.query<{ column_name: string; tag: string }>(
    `UPDATE catalog.tags SET dormant = true ${onTable} AND column_name = ANY($3) RETURNING column_name, tag`,
    [...table, columns.map(({ from }) => from)],
  );
  for (const { column_name, tag } of tags) {
    const to = columns.find(({ from }) => from === column_name)?.to;
    if (to) await addTag(transaction, table, to, tag);
  }
  await followMasks(transaction, "catalog.policies", table, columns);
}

/** `home` is a table of policies, each with its `id`, `schema_id` and `table_name`. */
export async function followMasks(
  transaction: Queryable,
  home: string,
  table: Place,
  columns: TableChange["columns"],
): Promise<void> {
  const text = `SELECT id, policy FROM ${home} WHERE schema_id = $1 AND table_name = $2`;
  for (const { id, policy } of await transaction.query<{ id: number; policy: Policy }>(text, table))
    await transaction.query(`UPDATE ${home} SET policy = $2 WHERE id = $1`, [id, withMasksMoved(policy, columns)]);
}

export function withMasksMoved(policy: Policy, columns: TableChange["columns"]): Policy {
  const masks = policy.masks.flatMap((mask): ColumnMask[] => {
    const moved = columns.find(({ from }) => from === mask.column);
    if (!moved) return [mask];
    return [{ ...mask, dormant: true }, ...(moved.to ? [{ ...mask, column: moved.to, dormant: undefined }] : [])];
  });
  return { ...policy, masks };
}

export async function addTag(transaction: Queryable, table: Place, column: string, tag: string): Promise<void> {
  await transaction.query(
    `WITH woken AS (
       UPDATE catalog.tags SET dormant = false WHERE (schema_id, table_name, column_name, tag) = ($1, $2, $3, $4)
     ) INSERT INTO catalog.tags (schema_id, table_name, column_name, tag) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
    [...table, column, tag],
  );
}
