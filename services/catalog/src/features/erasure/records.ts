/** Reads the erasures that are under way, and resolves their tables in the current shape. */

import { hash } from "node:crypto";
import type { Queryable } from "@lakehouse/database";
import { decrypt, encrypt, type Keyring } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { isUuid } from "../../core/governance/names.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { type Place, placeIn } from "../../core/guard/resolve.ts";
import { type Catalog, currentContext, type Idempotency } from "../../core/service/index.ts";

export interface NamedTable {
  schemaId: number;
  /** As it was called when the erasure was asked for. */
  schema: string;
  table: string;
  /** DuckLake's id, unless no table had the name. */
  tableId?: number;
  /** For its condition. */
  defaultSchema?: string;
}

export function namedTable({ schema, name, relation }: Place): NamedTable {
  return { schemaId: schema.id, schema: schema.name, table: name, tableId: relation?.id };
}

export interface Erasure {
  id: string;
  project: string;
  requester_id: string;
  requester: string;
  tables: NamedTable[];
  sealed: Buffer;
  remove_originals: boolean;
  remove_literals: boolean;
  ingest_counts: object | null;
}

export async function readErasure(database: Queryable, id: string): Promise<Erasure> {
  const text = "SELECT * FROM catalog.erasures WHERE id = $1";
  const [erasure] = isUuid(id) ? await database.query<Erasure>(text, [id]) : [];
  if (!erasure) throw new LakehouseError("NOT_FOUND", "The erasure has ended.");
  return erasure;
}

export function sealConditions(keys: Keyring, conditions: string[]): Buffer {
  return encrypt(keys, Buffer.from(JSON.stringify(conditions)));
}

export function openConditions(keys: Keyring, { sealed }: Erasure): string[] {
  const plain = decrypt(keys, sealed);
  if (plain) return JSON.parse(plain.toString());
  throw new LakehouseError("FAILED_PRECONDITION", "No key of LAKEHOUSE_SECRET_KEYS opens the erasure's conditions.");
}

/** The key ensures that each condition's DELETE commits once. A retry gets the row count from the receipt. */
export function idempotencyOfDeletion(id: string, index: number): Idempotency {
  const key = hash("sha256", `erasure ${id} ${index}`);
  return { key, fingerprint: key };
}

/** Resolves the table by name. If no table has that name any more, it follows a rename by the table's id. */
export function placeNow(context: ProjectContext, { schemaId, schema: name, table, tableId }: NamedTable): Place {
  const schema = context.project.schemas.values().find(({ id }) => id === schemaId);
  if (!schema) throw new LakehouseError("SCHEMA_NOT_FOUND", `The schema "${name}" has been dropped.`);
  const place = placeIn(context, schema, table);
  const renamed = place.relation ? undefined : context.shape.byId.get(tableId ?? -1);
  return renamed ? placeIn(context, schema, foldName(renamed.name)) : place;
}

/** Loads an erasure, with its project's current context and its tables resolved in that context. */
export async function openErasure(catalog: Catalog, id: string) {
  const erasure = await readErasure(catalog.database, id);
  const context = await currentContext(catalog, erasure.project);
  return { erasure, context, places: erasure.tables.map((table) => placeNow(context, table)) };
}
