/** A transaction is one commit, but what its statements did to governance is applied one statement at a time. Pure. */
import { firstBranchId, type RelationShape, type Shape } from "@lakehouse/ducklake";
import type { Intent } from "../audit/records.ts";
import type { Differences } from "../store/differences.ts";

/** One statement's changes of definitions and lineage. */
export interface Step extends Differences {
  intent: Intent;
  statementId?: string;
}

/** What the audit record of a COMMIT holds of its transaction. Ids are those of the branch. */
export interface TransactionIntent extends Intent {
  steps?: Step[];
  /** The rows affected in each table. */
  rowCounts?: [tableId: number, rows: number][];
  /** One statement for each set of tables that was read and written. */
  statementIds?: string[];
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
