/** A table's rows at a snapshot, as a relation straight over its files. Pure. */
import { posix } from "node:path";
import { type SnapshotFile, type StoredColumn, snapshotColumn } from "@lakehouse/ducklake";
import type { Column } from "@lakehouse/sql";
import { sparkField, sparkName, sparkReads, sparkScalar, sparkText } from "@lakehouse/sql/spark";
import { join, named, parquet, query, type Relation, select, unionAll, where } from "./relations.ts";

export type TableColumn = Column & StoredColumn;

export interface TableFile extends SnapshotFile {
  /** By id, the type that it has for each column that `varies`. One that it lacks is absent. */
  types: Record<number, string>;
}

/** Whether reading it right depends on which file is read. Spark itself gives NULL for what a file lacks. */
export const varies = (column: StoredColumn): boolean =>
  column.retyped || (column.added && column.initialDefault !== null);

export function isReadable(column: TableColumn): boolean {
  const parts = ({ children }: StoredColumn): StoredColumn[] => children.flatMap((child) => [child, ...parts(child)]);
  const nested = column.children.length > 0;
  if (!sparkReads(column.type)) return false;
  // A field that came with its column is in every file that has the column.
  if (nested) return !varies(column) && parts(column).every(({ since, retyped }) => since === column.since && !retyped);
  const text = varies(column) ? column.initialDefault : null;
  // Both engines read these alike.
  return (
    text === null || column.type === "VARCHAR" || (column.type !== "BLOB" && /^(true|false|[-+\d.: ]+)$/.test(text))
  );
}

/** Spark silently skips a file whose name begins otherwise. */
export function hasPlainNames({ path, deletes }: SnapshotFile): boolean {
  return [path, ...deletes].every((each) => /^[a-z\d][\w-]*\.parquet$/.test(posix.basename(each)));
}

/** The files' paths are URLs. */
export function tableView(columns: TableColumn[], files: TableFile[], snapshotId: number): Relation {
  const alike = Map.groupBy(files, ({ types, partial, deletes }) =>
    JSON.stringify([types, partial, deletes.length > 0]),
  );
  const groups = alike.size > 0 ? [...alike.values()] : [[]];
  return named(unionAll(groups.map((group) => rowsOf(columns, group, snapshotId))), columns);
}

function rowsOf(columns: TableColumn[], files: TableFile[], snapshotId: number): Relation {
  const { types = {}, partial = false, deletes = [] } = files[0] ?? {};
  const fields = columns.map((column) => sparkField(nameInFiles(column), types[column.id] ?? column.type, column));
  const values = columns.map((column) => {
    const name = sparkName(nameInFiles(column));
    if (!varies(column)) return name;
    const fallback = column.initialDefault === null ? "NULL" : sparkText(column.initialDefault);
    return `CAST(${types[column.id] ? name : fallback} AS ${sparkScalar(column.type)})`;
  });
  const paths = files.map(({ path }) => path);
  let rows = parquet(paths, partial ? [...fields, sparkField(snapshotColumn, "BIGINT")] : fields);
  const conditions = partial ? [`${snapshotColumn} <= ${snapshotId}`] : [];
  if (deletes.length > 0) {
    const placed = select(rows, ["*", "_metadata.file_name AS _ducklake_file", "_metadata.row_index AS _ducklake_row"]);
    const on = "_ducklake_file = _ducklake_target AND _ducklake_row = _ducklake_deleted";
    rows = join(placed, "LEFT_OUTER", deletedRows(files, snapshotId), on);
    conditions.push("_ducklake_deleted IS NULL");
  }
  if (conditions.length === 0) return select(rows, values);
  // Spark moves a statement's own conditions ahead of this one, where they could fail on a deleted row, and quote it.
  const live = conditions.join(" AND ");
  const guarded = values.map((value) => `IF(${live}, ${value}, NULL)`);
  return select(where(rows, live), guarded);
}

/** Types whose bounds in a file mean the same to both engines. A float's leave out NaN, for one. */
const bounded = /^(BOOLEAN|TINYINT|SMALLINT|INTEGER|BIGINT|DECIMAL\(.*|VARCHAR|DATE|TIMESTAMP( WITH TIME ZONE)?)$/;

/**
 * Spark finds a column by its id, but skips row groups by the statistics of whichever column has its name in the file.
 * Where that could mislead, the column is read under a name that no file has.
 */
function nameInFiles({ id, name, type, ownsName, retyped }: TableColumn): string {
  return ownsName && !retyped && bounded.test(type) && /^[a-z]\w*$/i.test(name) ? name : `_ducklake_${id}`;
}

/** A delete file names its data file by a whole path, which is wrong once the lake has moved. The catalog is asked. */
function deletedRows(files: TableFile[], snapshotId: number): Relation {
  const fields = [sparkField("pos", "BIGINT"), sparkField(snapshotColumn, "BIGINT")];
  const paths = files.flatMap(({ deletes }) => deletes);
  const inSnapshot = where(parquet(paths, fields), `coalesce(${snapshotColumn}, 0) <= ${snapshotId}`);
  const positions = select(inSnapshot, ["pos", "_metadata.file_name"]);
  const pairs = files.flatMap(({ path, deletes }) =>
    deletes.map((each) => `(${sparkText(posix.basename(each))}, ${sparkText(posix.basename(path))})`),
  );
  const targets = query(`VALUES ${pairs.join(", ")} AS targets(deletes, target)`);
  const joined = join(positions, "INNER", targets, "file_name = deletes");
  return select(joined, ["target AS _ducklake_target", "pos AS _ducklake_deleted"]);
}
