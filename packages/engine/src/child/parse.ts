/** Parses a query with DuckDB's parser. The tree can be huge, so only its outline leaves this process. */
import type { FunctionUse, Outline } from "@lakehouse/sql";
import { byteOffsets, errorOffset } from "../duckdb/errors.ts";
import { allowedFunctions, allowedTableFunctions } from "../duckdb/functions.ts";
import { readTree } from "../duckdb/json.ts";
import { outlineTree, type TreeNode } from "../duckdb/tree.ts";
import { EngineError } from "../engine-error.ts";

export type Call = (expression: string, argument: string) => Promise<string>;

export async function outlineQuery(sql: string, call: Call): Promise<Outline> {
  const json = await call("json_serialize_sql($1::VARCHAR)", sql);
  let outline = outlineTree(onlyStatement(readTree(json), sql));
  if (outline.unnamedItems.length > 0) outline = outlineTree(readTree(json, keepNumbers).statements[0]);

  const unnamedItems = [];
  for (const { offset, node } of outline.unnamedItems) unnamedItems.push({ offset, name: await print(node, call) });

  const toOffset = byteOffsets(sql);
  /** The parser copies some parts of a tree, such as the operand of a CASE. */
  const located = <T extends { offset: number }>(parts: T[]): T[] => [
    ...new Map(parts.map((part) => [part.offset, { ...part, offset: toOffset(part.offset) }])).values(),
  ];
  /** Each call of what may be a macro counts, since each is replaced. */
  const keyOf = ({ qualifier, name, offset }: FunctionUse): string =>
    `${qualifier}.${name} ${allowedFunctions.has(name) || allowedTableFunctions.has(name) ? "" : offset}`;
  const firstUses = (uses: Outline["functions"]): Outline["functions"] =>
    [...new Map(uses.toReversed().map((use) => [keyOf(use), use])).values()].map(({ offset, ...use }) => ({
      ...use,
      offset: offset === undefined ? undefined : toOffset(offset),
    }));
  return {
    ...outline,
    relations: located(outline.relations),
    longColumns: located(outline.longColumns),
    unnamedItems: located(unnamedItems),
    functions: firstUses(outline.functions),
    tableFunctions: firstUses(outline.tableFunctions),
  };
}

function onlyStatement(parsed: TreeNode, sql: string): TreeNode {
  if (!parsed.error && parsed.statements.length === 1) return parsed.statements[0];
  const message: string = parsed.error_message ?? "Only SELECT statements";
  if (message.startsWith("Only SELECT statements") || message.includes("in pivot list")) {
    throw new EngineError({
      type: "Guard",
      message:
        "Expected one query. A PIVOT in stored SQL, such as a view's, needs a list of constants: ON column IN (…).",
    });
  }
  const offset = errorOffset(sql, parsed.position, parsed.error_subtype === "SYNTAX_ERROR");
  throw new EngineError({ type: parsed.error_type === "out of memory" ? "Out of Memory" : "Parser", message, offset });
}

/** DuckDB must get back `1.0` and 64-bit integers as it wrote them. */
export function keepNumbers(_key: string, value: unknown, context?: { source?: string }): unknown {
  const raw = JSON as unknown as { rawJSON(text: string): unknown };
  const source = context?.source ?? "";
  return typeof value === "number" && String(value) !== source ? raw.rawJSON(source) : value;
}

/** An expression as DuckDB prints it, which is the name of its column. */
export async function print(expression: TreeNode, call: Call): Promise<string> {
  const node = {
    type: "SELECT_NODE",
    cte_map: { map: [] },
    select_list: [expression],
    aggregate_handling: "STANDARD_HANDLING",
  };
  const statement = { node: { ...node, from_table: { type: "EMPTY" } } };
  const printed = await call(
    "json_deserialize_sql($1::JSON)",
    JSON.stringify({ error: false, statements: [statement] }),
  );
  return printed.slice("SELECT ".length);
}
