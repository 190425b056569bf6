/** A transaction is one commit, but what its statements did to governance is applied one statement at a time. Pure. */
import { firstBranchId, type RelationShape, type Shape } from "@lakehouse/ducklake";
import { foldName } from "@lakehouse/sql";
import type { Intent } from "../audit/records.ts";
import type { Differences } from "../store/differences.ts";

/** One statement's changes of definitions and lineage. */
export interface Step extends Differences {
  intent: Intent;
  statementId?: string;
  /** Of the branch, once it was done. */
  version?: number;
}

export const noDifferences: Differences = { createdSchemas: [], droppedSchemas: [], tables: [] };

/** What the audit record of a COMMIT holds of its transaction. Ids are those of the branch. */
export interface TransactionIntent extends Intent {
  steps?: Step[];
  /** The rows affected in each table. */
  rowCounts?: [tableId: number, rows: number][];
  /** One statement for each set of tables that was read and written. */
  statementIds?: string[];
  /** It commits nothing to the lake, so its steps are run on request, once for its idempotency key. */
  direct?: { idempotency?: { key: string; fingerprint: string } };
}

export function hasCommands({ commands, steps = [] }: TransactionIntent = {}): boolean {
  return !!commands || steps.some(({ intent }) => intent.commands);
}

/** With the ids that the commit gave. */
export function asCommitted({ steps = [], rowCounts = [], statementIds = [] }: TransactionIntent, idShift: number) {
  const idOf = (id: number): number => (id < firstBranchId ? id : id + idShift);
  const renumbered = <T extends { id: number }>(object: T): T => ({ ...object, id: idOf(object.id) });
  const placed = (relation: RelationShape): RelationShape => ({
    ...renumbered(relation),
    schema: renumbered(relation.schema),
  });
  return {
    steps: steps.map(
      ({ createdSchemas, droppedSchemas, tables, ...step }): Step => ({
        ...step,
        createdSchemas: createdSchemas.map(renumbered),
        droppedSchemas: droppedSchemas.map(renumbered),
        tables: tables.map((change) => ({ ...change, relation: placed(change.relation) })),
      }),
    ),
    rowCounts: new Map(rowCounts.map(([id, rows]) => [idOf(id), rows])),
    statementIds,
  };
}

/** For telling what others have renamed under a transaction. Its own renames are steps, and must not count twice. */
export function withoutTables(shape: Shape, ids: number[]): Shape {
  const byId = new Map(shape.byId);
  for (const id of ids) byId.delete(id);
  return { ...shape, byId };
}

/** As far as commands look at it. */
export function shapeAfter(shape: Shape, { createdSchemas, droppedSchemas, tables, intent }: Step): Shape {
  const schemas = new Map(shape.schemas);
  const byId = new Map(shape.byId);
  const copied = new Set<string>();
  function relationsIn({ schema }: RelationShape): Map<string, RelationShape> | undefined {
    const name = foldName(schema.name);
    const found = schemas.get(name);
    if (found && !copied.has(name)) schemas.set(name, { ...found, relations: new Map(found.relations) });
    copied.add(name);
    return schemas.get(name)?.relations;
  }
  for (const { name } of droppedSchemas) schemas.delete(foldName(name));
  for (const schema of createdSchemas)
    schemas.set(foldName(schema.name), {
      ...schema,
      relations: new Map(),
      macros: shape.schemas.get(intent.renamedSchema ?? "")?.macros,
    });
  for (const { operation, relation, renamedFrom } of tables) {
    const relations = relationsIn(relation);
    const name = foldName(relation.name);
    byId.delete(relations?.get(renamedFrom ?? name)?.id ?? relation.id);
    relations?.delete(renamedFrom ?? name);
    if (operation === "drop") continue;
    relations?.set(name, relation);
    byId.set(relation.id, relation);
  }
  const { macro } = intent;
  const home = macro && schemas.get(macro.schema);
  if (macro && home) {
    const { name, sql } = macro;
    const macros = new Map(home.macros);
    if (sql) macros.set(name, { kind: "view", id: -1, schema: home, name, comment: null, sql });
    else macros.delete(name);
    schemas.set(macro.schema, { ...home, macros });
  }
  return { schemas, byId };
}
