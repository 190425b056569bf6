/** Decides ALTER COLUMN … TYPE: in place where the files can be read as the new type, and otherwise by writing the table again. */
import type { ColumnShape, TableShape } from "@lakehouse/ducklake";
import { LakehouseError } from "@lakehouse/runtime/errors";
import {
  type Alteration,
  bucketsOf,
  type Constraint,
  checkedRow,
  conditionSql,
  isKey,
  keepsFields,
  nullRow,
  parseType,
  quoteName,
  readSource,
  validPartitionKeys,
  widens,
} from "@lakehouse/sql";
import { declaredBy } from "@lakehouse/sql/dialect";
import { Expansion } from "../guard/expansion.ts";
import { inspectConstant } from "../guard/inspect.ts";
import { rewriteQuery } from "../guard/rewrite.ts";
import { requireZoneFreeRules } from "../guard/time-zone.ts";
import { isRefusal } from "../guard/view.ts";
import { createTableSteps, findColumn, redefinitionSteps, resolveType } from "./columns.ts";
import { withConstraints } from "./constraint-definitions.ts";
import { canBeKey, checksOn, constraintChange, rulesOf } from "./constraints.ts";
import { definition, nothingToDo, type Request, type WriteDecision } from "./decision.ts";
import { dependentWarnings } from "./dependents.ts";
import { traceWrite } from "./derivations.ts";
import { withLineage } from "./protection.ts";
import { insertStaged, stagedRows, stageInsert } from "./staging.ts";
import { engineName, refuseIfMaterialized, type TablePlace, targetOf } from "./targets.ts";

export async function retype(
  request: Request,
  place: TablePlace,
  alteration: Extract<Alteration, { kind: "setType" }>,
): Promise<WriteDecision> {
  const table = place.relation;
  const old = findColumn(table, alteration.column);
  const column = { ...old, type: await resolveType(request, old.name, alteration.type) };
  const columns = table.columns.map((each) => (each === old ? column : each));
  // A CHECK that stands for a type of Postgres's goes with that type.
  const declared = checksOn(table, old).filter(({ name }) => declaredBy(name));
  const kept = table.constraints.filter((each) => !declared.includes(each));
  const constraints = await withConstraints(request, { ...place, columns, constraints: kept }, alteration.constraints);
  const after = { ...table, columns, constraints };
  const warnings = dependentWarnings(request, place, old.name);
  const using = alteration.using && (await inspectConstant(request.context, request.source, alteration.using, "USING"));
  if (using || !fitsInPlace(table, old, column.type))
    return rewritten(request, place, after, column, using?.text ?? quoteName(old.name), warnings);

  const name = engineName(request, place);
  const isSame = column.type === old.type;
  if (isSame && declared.length + alteration.constraints.length === 0) return nothingToDo;
  const altered = isSame
    ? redefinitionSteps(name, column)
    : [definition(`ALTER TABLE ${name} ALTER COLUMN ${quoteName(old.name)} TYPE ${column.type}`)];
  // A condition can mean something else for the new type.
  const checks = checksOn(after, column);
  const steps = checks.length + declared.length > 0 ? [...altered, constraintChange(constraints, checks)] : altered;
  return { steps, targets: [targetOf(place)], plainValues: true, warnings };
}

function fitsInPlace({ partitionKeys }: TableShape, { name, type }: ColumnShape, wanted: string): boolean {
  if (type === wanted) return true;
  // Only signed integers hash alike. Look-ups would search other buckets than those that hold the rows.
  const isBucketed = partitionKeys.some((key) => key.column === name && bucketsOf(key));
  if (isBucketed && !/^(SMALLINT|INTEGER|BIGINT)$/.test(wanted)) return false;
  // DuckLake would keep the fields' order and spelling, and so make another type than was asked for.
  return widens(parseType(type), parseType(wanted)) && keepsFields(parseType(type), parseType(wanted));
}

/** It replaces the table in one commit. For lineage it is an UPDATE of that column. */
async function rewritten(
  request: Request,
  place: TablePlace,
  table: TableShape,
  column: ColumnShape,
  value: string,
  warnings: string[],
): Promise<WriteDecision> {
  const { context, expansion, scope } = request;
  refuseIfMaterialized(request, place);
  const own = quoteName(place.schema.name, place.name);
  await requireFit(request, place, table, column);
  await requireZoneFreeRules(expansion, table);
  await requireOnePerRow(request, own, value);
  const list = table.columns.map((each) =>
    each === column ? `CAST((${value}) AS ${column.type})` : quoteName(each.name),
  );
  const query = readSource(`SELECT ${list.join(", ")} FROM ${own}`);
  const { text } = await rewriteQuery(expansion, query, { start: 0, end: query.text.length }, scope);
  const name = engineName(request, place);
  const steps = [
    stageInsert(table, { text: `INSERT INTO ${stagedRows} ${text}`, spans: [] }),
    ...createTableSteps(name, table),
    { ...insertStaged(name), uncounted: true },
  ];
  const source = readSource(`UPDATE ${own} SET ${quoteName(column.name)} = (${value})`);
  const traced = await traceWrite({ context, source, parameters: {}, scope }, { ...place, relation: table });
  const decision = { steps, targets: [targetOf(place)], ...rulesOf(table), warnings };
  return withLineage(request, place, decision, traced, "replaced");
}

/** An aggregate or `unnest` would change the number of rows. A WHERE takes neither, nor a window. */
async function requireOnePerRow({ context, scope }: Request, table: string, value: string): Promise<void> {
  const query = readSource(`FROM ${table} WHERE (${value}) IS NULL`);
  const { text } = await rewriteQuery(
    new Expansion(context, "describe"),
    query,
    { start: 0, end: query.text.length },
    scope,
  );
  await context.parser.describe(text).catch((error) => {
    if (!isRefusal(error)) throw error;
    // The statement itself reports any other mistake.
    if (/WHERE clause|UNNEST not supported/.test(error.message))
      throw new LakehouseError("INVALID_STATEMENT", "USING can't hold an aggregate, a window function or unnest.");
  });
}

/** What is set on the column must suit its new type, also if the table has no row to show that. */
async function requireFit(
  { context }: Request,
  place: TablePlace,
  table: TableShape,
  column: ColumnShape,
): Promise<void> {
  const { name, type } = column;
  const unfit = (what: string): LakehouseError =>
    new LakehouseError("UNSUPPORTED_TYPE", `Column "${name}" can't become ${type}, because of ${what}.`, {
      hint: "Drop that first.",
    });
  const trying = (what: string, work: Promise<unknown>): Promise<unknown> =>
    work.catch((error) => Promise.reject(isRefusal(error) ? unfit(what) : error));
  const isOn = (constraint: Constraint): boolean => constraint.columns.includes(name);
  const key = table.constraints.filter(isKey).find(isOn);
  if (key && !canBeKey(type)) throw unfit(`its key "${key.name}"`);
  validPartitionKeys(table.columns, table.partitionKeys);
  const isClustered = async ({ columns }: TableShape): Promise<boolean> =>
    (await context.clustering(place, columns)).columns.includes(name);
  if ((await isClustered(place.relation)) && !(await isClustered(table))) throw unfit("the table's clustering");
  if (column.default) await trying("its default", context.parser.evaluate(`CAST((${column.default}) AS ${type})`));
  for (const check of table.constraints.filter(isOn)) {
    if (check.kind !== "check") continue;
    const row = `(${nullRow(table.columns)}) AS ${checkedRow}`;
    await trying(`its CHECK "${check.name}"`, context.parser.describe(`SELECT ${conditionSql(check)} FROM ${row}`));
  }
}
