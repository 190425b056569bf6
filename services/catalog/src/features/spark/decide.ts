/** Decides a query for Spark. Each table that it names is resolved, authorised and policed just as for DuckDB. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { SparkViewSchema, SqlWork } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { positionIn, quoteText, readSource } from "@lakehouse/sql";
import type { GuardedQuery, NamedTable } from "@lakehouse/sql/spark";
import { type Decision, scopeOf } from "../../core/decide/decide.ts";
import type { Asker } from "../../core/decide/decision.ts";
import { readWarnings, withDefaults } from "../../core/decide/reads.ts";
import type { Expansion, Scope } from "../../core/guard/expansion.ts";
import { snapshotAt } from "../../core/guard/point-in-time.ts";
import { expandRelation } from "../../core/guard/relation.ts";
import { verify } from "../../core/guard/rewrite.ts";

const maxTables = 200;

export async function decideSpark(asker: Asker, work: SqlWork, query: GuardedQuery): Promise<Decision> {
  if (query.tables.length > maxTables)
    throw new LakehouseError("STATEMENT_TOO_LARGE", `It names more tables than the limit for Spark of ${maxTables}.`);
  const { expansion } = asker;
  const scope = scopeOf(asker, work);
  const views = [];
  for (const table of query.tables) {
    const view = await viewOf(expansion, table, scope).catch((error) => {
      throw error instanceof LakehouseError ? error.with({ position: positionIn(work.text, table.offset) }) : error;
    });
    views.push(view);
  }
  const value = {
    sql: query.sql,
    views,
    columnNames: query.columns,
    allColumns: !query.columns,
    tableIds: expansion.scans.map(({ shape }) => BigInt(shape.id)),
    delivery: withDefaults(work.delivery),
  };
  return { read: { case: "spark", value }, warnings: await readWarnings({ ...asker, scope }) };
}

async function viewOf(
  expansion: Expansion,
  { view, parts, at }: NamedTable,
  scope: Scope,
): Promise<MessageInitShape<typeof SparkViewSchema>> {
  const { context, ctes, scans, datasets } = expansion;
  const point = at && readSource(quoteText(at.value));
  const snapshot = point && (await snapshotAt(context, point, { ...at, value: { start: 0, end: point.text.length } }));

  const earlier = { common: ctes.length, scans: scans.length, datasets: datasets.length };
  const { sql: name, atClause } = await expandRelation(expansion, parts, snapshot, scope);
  const common = ctes.slice(earlier.common);
  const sql = `${common.length > 0 ? `WITH ${common.join(", ")} ` : ""}SELECT * FROM ${name}${atClause ?? ""}`;
  await verify(expansion, sql, earlier);

  // `atClause` is set only for a lake table that is read directly, not through a policy or a view.
  const whole = atClause !== undefined && common.length === 0 ? scans[earlier.scans]?.shape : undefined;
  const table = whole && {
    id: BigInt(whole.id),
    columns: whole.columns.map(({ name, type }) => ({ name, type })),
    snapshotId: snapshot && BigInt(snapshot.id),
  };
  return { name: view, sql: { text: sql }, table };
}
