/** Turns DuckDB's plan into rows: first the whole statement, then each operator, parents before children. */
import { Explain } from "@lakehouse/proto/internal";
import { inlineRows, type Json, type Spliced } from "@lakehouse/sql";
import type { Transaction } from "./engines.ts";
import { queryGuarded } from "./guarded-sql.ts";

interface Operator {
  name?: string;
  operator_name?: string;
  operator_cardinality?: number;
  operator_timing?: number;
  latency?: number;
  extra_info: Record<string, string | string[] | undefined>;
  children: Operator[];
}

const columns = {
  id: "INTEGER",
  parent: "INTEGER",
  operator: "VARCHAR",
  detail: "VARCHAR",
  estimated_rows: "BIGINT",
  rows_returned: "BIGINT",
  rows_scanned: "BIGINT",
  files_opened: "INTEGER",
  time_ms: "DOUBLE",
};

type Row = Partial<Record<keyof typeof columns, Json>>;

/** DuckDB's other details include the paths of files. So can these, where a mount is read. */
const shownDetails = [
  "Table",
  "Function",
  "Join Type",
  "Conditions",
  "Filters",
  "Expression",
  "Groups",
  "Aggregates",
  "Order By",
  "Top",
  "Projections",
];

/** A query that gives the plan's rows. */
export async function explain(transaction: Transaction, sql: Spliced, mode: Explain): Promise<Spliced> {
  const analyzed = mode === Explain.ANALYZE;
  const verb = `EXPLAIN (${analyzed ? "ANALYZE, " : ""}FORMAT json) `;
  const [[, json] = []] = await queryGuarded(transaction, [verb, sql, ""]);
  const parsed = JSON.parse(String(json));
  const operators: Row[] = [];
  flatten(analyzed ? parsed.children?.[0]?.children?.[0] : parsed[0], 0, operators);
  const total = (field: keyof Row): Json =>
    analyzed ? operators.reduce((sum, row) => sum + Number(row[field] ?? 0), 0) : null;
  const whole = {
    id: 0,
    operator: "STATEMENT",
    rows_returned: operators[0]?.rows_returned,
    time_ms: milliseconds(parsed.latency),
  };
  // Even the order of joins follows from statistics of rows that the caller may not see.
  if (transaction.plan.restricted) {
    const detail = "The plan is not shown, because the statement reads through a policy or a view that hides data.";
    return { text: inlineRows(columns, [{ ...whole, detail }]), spans: [] };
  }
  const statement = {
    ...whole,
    estimated_rows: operators[0]?.estimated_rows,
    detail: operators.length === 0 ? "No operator ran: the answer came from the table's statistics." : undefined,
    rows_scanned: operators.some((row) => row.rows_scanned === null) ? null : total("rows_scanned"),
    files_opened: total("files_opened"),
  };
  return { text: inlineRows(columns, [statement, ...operators]), spans: [] };
}

function flatten(operator: Operator | undefined, parent: number, rows: Row[]): void {
  if (!operator) return;
  const { extra_info: info, operator_cardinality: returned } = operator;
  const details = shownDetails
    .flatMap((name) => (info[name]?.length ? [`${name}: ${[info[name]].flat().join(", ")}`] : []))
    .filter((detail) => !detail.includes("s3://"));
  const id = rows.length + 1;
  rows.push({
    id,
    parent,
    operator: (operator.operator_name ?? operator.name ?? "").trim(),
    detail: details.join("; "),
    estimated_rows: info["Estimated Cardinality"],
    rows_returned: returned,
    // DuckDB's own figure is an estimate, and a scan that filters counts only the rows that passed.
    rows_scanned: info.Table ? (info.Filters?.length || info["Dynamic Filters"]?.length ? null : returned) : undefined,
    files_opened: info["Total Files Read"],
    time_ms: milliseconds(operator.operator_timing),
  });
  for (const child of operator.children) flatten(child, id, rows);
}

function milliseconds(seconds: number | undefined): number | null {
  return seconds === undefined ? null : Math.round(seconds * 1e6) / 1e3;
}
