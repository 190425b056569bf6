/** Finds the line for which a COPY FROM STDIN has failed. It searches afterwards, so that good rows pay nothing for it. */
import { explainFailure, isEngineError } from "@lakehouse/engine";
import { stagedFileRows } from "@lakehouse/plans";
import type { Constraint, Write } from "@lakehouse/proto/internal";
import { LakehouseError, toLakehouseError } from "@lakehouse/runtime/errors";
import { checkedRow, keyMatch, keyPresent, quoteName } from "@lakehouse/sql";
import { isCheck } from "./constraints.ts";
import type { Checkout, Engines, Execution } from "./engines.ts";
import { tableName } from "./guarded-sql.ts";
import { columnsOf, queryOwn } from "./keys.ts";

type Explain = (thrown: unknown) => LakehouseError;

const linedRows = `(SELECT *, file_row_number + 1 + coalesce(extra_lines, 0) AS line FROM ${stagedFileRows})`;

/** Gives the failure with its line, or as it is if no one line is to blame. */
export async function withBadLine(engines: Engines, execution: Execution, thrown: unknown): Promise<unknown> {
  const { plan, root, settings } = execution;
  if (plan.work.case !== "write" || plan.work.value.copiedValues.length === 0) return thrown;
  const write = plan.work.value;
  const explain: Explain = (error) =>
    isEngineError(error) ? explainFailure(error, settings, [root.url("_")]) : toLakehouseError(error);
  const failure = explain(thrown);
  if (failure.code !== "INVALID_ARGUMENT") return thrown;
  // Only an engine that writes can read a staged file.
  const found = engines.borrow(execution, "write", (checkout) =>
    isEngineError(thrown) && failure.reason !== "CONSTRAINT_VIOLATED"
      ? findBadValue(checkout, write, explain)
      : findBreach(checkout, write, failure),
  );
  return (await found.catch(() => undefined)) ?? thrown;
}

function placed({ reason, message, hint }: LakehouseError, line: unknown, column?: string): LakehouseError {
  return new LakehouseError(reason, `Line ${line}${column ? `, column "${column}"` : ""}: ${message}`, { hint });
}

/** A conversion can only fail, and not say where. So this halves the lines until one is left. */
async function findBadValue(checkout: Checkout, { copiedValues }: Write, explain: Explain) {
  function failureOf(values: { sql: string }[], first: number, last: number): Promise<LakehouseError | undefined> {
    const list = values.map(({ sql }) => `max(hash(${sql}))`).join(", ");
    return queryOwn(checkout, `SELECT ${list} FROM ${linedRows} WHERE line BETWEEN ${first} AND ${last}`).then(
      () => undefined,
      (error) => (explain(error).code === "INVALID_ARGUMENT" ? explain(error) : Promise.reject(error)),
    );
  }
  let first = 1;
  let last = Number((await queryOwn(checkout, `SELECT max(line) FROM ${linedRows}`))[0]?.[0]);
  while (first < last) {
    const middle = Math.floor((first + last) / 2);
    if (await failureOf(copiedValues, first, middle)) last = middle;
    else first = middle + 1;
  }
  for (const value of copiedValues) {
    const failure = await failureOf([value], first, first);
    if (failure) return placed(failure, first, value.column);
  }
  return undefined;
}

async function findBreach(checkout: Checkout, write: Write, failure: LakehouseError) {
  const list = write.copiedValues.map(({ column, sql }) => `${sql} AS ${quoteName(column)}`);
  const rows = `(SELECT line AS __lakehouse_line, ${list.join(", ")} FROM ${linedRows}) AS ${checkedRow}`;
  const firstLine = async (clauses: string): Promise<unknown> =>
    (await queryOwn(checkout, `SELECT __lakehouse_line FROM ${rows} ${clauses} ORDER BY 1 LIMIT 1`))[0]?.[0];

  if (failure.reason === "CONSTRAINT_VIOLATED") {
    for (const { column } of write.copiedValues.filter(({ nullable }) => !nullable)) {
      const line = await firstLine(`WHERE ${quoteName(column)} IS NULL`);
      if (line) return placed(new LakehouseError(failure.reason, "The column is NOT NULL."), line, column);
    }
  }
  const broken = write.constraints.find(({ name }) => failure.message.endsWith(` constraint "${name}".`));
  for (const clauses of broken ? breachesOf(checkout, write, broken) : []) {
    const line = await firstLine(clauses);
    if (line) return placed(failure, line);
  }
  return undefined;
}

/** Clauses that each pick rows which break the constraint. */
function breachesOf(checkout: Checkout, { targets }: Write, constraint: Constraint): string[] {
  if (isCheck(constraint)) return [`WHERE NOT (${constraint.condition})`];
  const present = `WHERE ${keyPresent(constraint)}`;
  const repeats = `${present} QUALIFY row_number() OVER (PARTITION BY ${columnsOf(constraint)} ORDER BY __lakehouse_line) > 1`;
  // This engine doesn't see what a session has written, so its table could blame the wrong line.
  if (checkout.plan.branch) return [repeats];
  return [repeats, `SEMI JOIN ${tableName(checkout, targets[0])} AS old ON ${keyMatch(constraint, "old", checkedRow)}`];
}
