/** Reads the tag in which `ledger.store_constraints` keeps a table's constraints. Pure. */
import { type Constraint, type ForeignKey, foldName } from "@lakehouse/sql";
import type { RelationShape, Shape } from "./shape.ts";

/** All constraints of one table, as a commit's note has them. The schema and the table are named in lower case. */
export interface NotedConstraints {
  schema: string;
  table: string;
  constraints: Constraint[];
}

type Columns = ForeignKey["references"];

export interface StoredConstraints extends NotedConstraints {
  /** What the names meant when the tag was written. */
  ids: { schema: string; table: string; column: string; tableId: number; columnId: number }[];
}

export function storedConstraints(tag: string): StoredConstraints {
  return JSON.parse(Buffer.from(tag, "hex").toString());
}

/**
 * The constraints, under the names that their columns and tables have in this shape. One goes with any of its columns.
 * A branch's foreign key may refer to a table that is only among the `others`.
 */
export function readConstraints(shape: Shape, tag: string, others?: Shape): Constraint[] {
  const { schema, table, constraints, ids } = storedConstraints(tag);
  return constraints.flatMap((constraint): Constraint | [] => {
    const { columns } = follow(shape, ids, { schema, table, columns: constraint.columns }) ?? {};
    if (!columns) return [];
    if (constraint.kind !== "foreign key") return { ...constraint, columns };
    const references =
      follow(shape, ids, constraint.references) ?? (others && follow(others, ids, constraint.references));
    return references ? { ...constraint, columns, references } : [];
  });
}

/** If the table has ended, as one that is rebuilt does, it is the one that has its name now. */
function follow(shape: Shape, ids: StoredConstraints["ids"], { schema, table, columns }: Columns): Columns | undefined {
  const known = ids.filter((each) => each.schema === schema && each.table === table);
  const same = shape.byId.get(known[0]?.tableId ?? -1);
  const now: RelationShape | undefined = same ?? shape.schemas.get(schema)?.relations.get(table);
  if (now?.kind !== "table") return undefined;
  const names = columns.flatMap((name) => {
    const id = known.find(({ column }) => column === name)?.columnId;
    return now.columns.find((column) => (same ? column.id === id : column.name === name))?.name ?? [];
  });
  if (names.length < columns.length) return undefined;
  return { schema: foldName(now.schema.name), table: foldName(now.name), columns: names };
}
