/** Spark's relations, from which a view is built in one piece, so that no part of it has a name. Pure. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { RelationSchema } from "@lakehouse/proto/spark/connect/connect_pb";
import { Relation_Join_Kind, Relation_SetOperation_Kind } from "@lakehouse/proto/spark/connect/connect_pb";

export type Relation = MessageInitShape<typeof RelationSchema>;

const expression = (sql: string) => ({ text: { sql } });

/** A path is not a pattern, and its folders are not partitions. */
const readOptions = { __globPaths__: "false", recursiveFileLookup: "true" };

/** `urls` are as DuckDB takes them. */
export function parquet(urls: string[], fields: object[]): Relation {
  const paths = urls.map((url) => (url.startsWith("/") ? `file://${url}` : url.replace(/^s3:/, "s3a:")));
  const schema = JSON.stringify({ type: "struct", fields });
  return { read: { files: { format: "parquet", schema, options: readOptions, paths } } };
}

export const query = (sql: string): Relation => ({ sql: { query: sql } });

export const select = (input: Relation, list: string[]): Relation => ({
  project: { input, expressions: list.map(expression) },
});

export const where = (input: Relation, sql: string): Relation => ({ filter: { input, condition: expression(sql) } });

export function join(left: Relation, kind: "INNER" | "LEFT_OUTER", right: Relation, on: string): Relation {
  return { join: { left, right, condition: expression(on), kind: Relation_Join_Kind[kind] } };
}

/** Of at least one. It is balanced, since Spark limits how deep a message nests. */
export function unionAll(parts: Relation[]): Relation {
  if (parts.length <= 1) return parts[0] ?? {};
  const [left, right] = [parts.slice(0, parts.length >> 1), parts.slice(parts.length >> 1)].map(unionAll);
  return { setOperation: { left, right, kind: Relation_SetOperation_Kind.UNION, all: true } };
}

export function named(input: Relation, columns: { name: string }[]): Relation {
  return { rename: { input, names: columns.map(({ name }) => name) } };
}

export const limit = (input: Relation, rows: number): Relation => ({ limit: { input, rows } });
