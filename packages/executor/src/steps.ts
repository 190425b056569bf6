/** Runs a write's steps inside its transaction. */

import { refuseTemplateTokens } from "@lakehouse/ducklake";
import { refuseUnusableColumn } from "@lakehouse/engine/faults";
import type { CreateTableAs, Step, Write } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { quoteName, storedType } from "@lakehouse/sql";
import { checkColumnRule } from "./column-rules.ts";
import { checkAllRows } from "./constraints.ts";
import { cured } from "./cures.ts";
import type { Transaction } from "./engines.ts";
import { withoutStandIns } from "./exact/checks.ts";
import { runCompaction } from "./exact/compaction.ts";
import { changeExactly, converted } from "./exact/values.ts";
import { countIn, describeGuarded, positionalNames, queryGuarded, runGuarded, tableName } from "./guarded-sql.ts";
import { checkBoundPlan } from "./plan-check.ts";
import { runRewrite } from "./rewrite/rewrite.ts";
import { runStage } from "./staging.ts";

/** Gives the number of rows affected. */
export async function runSteps(transaction: Transaction, write: Write): Promise<number> {
  let rowCount = 0;
  for (const step of write.steps) {
    const isCallers = ["change", "createTableAs", "stage"].includes(step.kind.case ?? "");
    const run = (): Promise<number> => runStep(transaction, write, step);
    const count = await (isCallers ? transaction.inZone(run) : run());
    // Turn the step's skipped optimisers back on, or DuckLake's own queries would run without them too.
    await transaction.skipOptimizers([]);
    if (!step.uncounted) rowCount += count;
  }
  return rowCount;
}

async function runStep(transaction: Transaction, write: Write, { kind }: Step): Promise<number> {
  const { engine, signal } = transaction;
  switch (kind.case) {
    case "change":
      await checkBoundPlan(transaction, write, kind.value);
      return runGuarded(["", write.append ? kind.value : await cured(transaction, kind.value), ""], (text) =>
        changeExactly(transaction, text),
      );
    case "createTableAs":
      return createTableAs(transaction, write, kind.value);
    case "rewrite":
      return runRewrite(transaction, write, kind.value);
    case "columnRule":
      return checkColumnRule(transaction, write, kind.value).then(() => 0);
    case "constraintChange":
      return checkAllRows(transaction, { ...write, constraints: kind.value.verified }).then(() => 0);
    case "stage":
      return runStage(transaction, write, kind.value).then(() => 0);
    case "compaction":
      return runCompaction(transaction, kind.value).then(() => 0);
    case "definition":
      if (kind.value.startsWith("INSERT ")) return changeExactly({ ...transaction, parameters: {} }, kind.value);
      return countIn(await engine.query(kind.value, {}, signal));
    case "check": {
      const check = await withoutStandIns(transaction, write, kind.value);
      const { text } = await cured({ ...transaction, parameters: {} }, { text: check, spans: [] });
      const [[problem] = []] = await engine.query(text, {}, signal);
      if (problem) throw new LakehouseError("INVALID_VALUE", String(problem));
      return 0;
    }
    default:
      throw new Error(`An engine can't run the step ${kind.case}.`);
  }
}

async function createTableAs(transaction: Transaction, write: Write, step: CreateTableAs): Promise<number> {
  const { table, query, columnNames } = step;
  if (!table || !query) throw new Error("The plan's step is incomplete.");
  const columns = await describeGuarded(transaction, query);
  if (columnNames.length > columns.length) {
    throw new LakehouseError(
      "INVALID_STATEMENT",
      `There are ${columnNames.length} column names for ${columns.length} columns.`,
    );
  }
  await checkBoundPlan(transaction, write, query);
  const list = columns.map((column, index) => {
    const name = columnNames[index] ?? column.name;
    refuseUnusableColumn({ name, type: column.type });
    return `${converted(transaction, storedType(name, column.type), `c${index}`)} AS ${quoteName(name)}`;
  });
  refuseTemplateTokens(list.join(), "A column's name");
  const create = `CREATE ${step.replace ? "OR REPLACE " : ""}TABLE ${tableName(transaction, table)}`;
  const after = `) AS result(${positionalNames(columns)})${step.withNoData ? " LIMIT 0" : ""}`;
  const before = `${create} AS SELECT ${list.join(", ")} FROM (`;
  return countIn(await queryGuarded(transaction, [before, await cured(transaction, query), after]));
}
