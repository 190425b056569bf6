/** Decides an ALTER TABLE that is about a column. There are no steps where the table is already so. */

import type { TableShape } from "@lakehouse/ducklake";
import { refuseClashingKeys } from "@lakehouse/engine/faults";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Alteration, bucketsOf, foldName, keepsFields, parseType, quoteName, widens } from "@lakehouse/sql";
import { checkColumnName, columnRule, findColumn, redefinitionSteps, resolveColumn, resolveType } from "./columns.ts";
import type { ConstraintAlteration } from "./constraint-changes.ts";
import { withConstraints } from "./constraint-definitions.ts";
import { checksOn, constraintChange, primaryKeyColumns } from "./constraints.ts";
import { change, definition, type Request, type Step } from "./decision.ts";
import { resolveDefault } from "./defaults.ts";
import { addField, dropField, renameField } from "./field-alterations.ts";
import { engineName, type TablePlace } from "./targets.ts";

type Of<Kind> = Extract<Alteration, { kind: Kind }>;

export async function alterationSteps(
  request: Request,
  place: TablePlace,
  alteration: Exclude<Alteration, { kind: "setPartitioning" } | ConstraintAlteration>,
): Promise<Step[]> {
  const table = place.relation;
  const name = engineName(request, place);
  const alter = (clause: string | undefined): Step[] => (clause ? [definition(`ALTER TABLE ${name} ${clause}`)] : []);
  switch (alteration.kind) {
    case "addColumn":
      if (alteration.column.path.length > 1) return alter(await addField(request, table, alteration));
      return addColumn(request, place, alteration);
    case "dropColumn": {
      const [given = "", ...fields] = alteration.path;
      if (fields.length > 0) return alter(dropField(table, alteration));
      if (alteration.missingOk && !hasColumn(table, given)) return [];
      return alter(`DROP COLUMN ${quoteName(findColumn(table, given).name)}`);
    }
    case "renameColumn": {
      const [given = "", ...fields] = alteration.path;
      if (fields.length > 0) return alter(renameField(table, alteration));
      const column = findColumn(table, given);
      const renamed = { ...column, name: checkColumnName(alteration.newName) };
      refuseClashingKeys(
        table.partitionKeys.map((key) => (key.column === column.name ? { ...key, column: renamed.name } : key)),
      );
      return [...alter(`RENAME COLUMN ${quoteName(column.name)} TO ${quoteName(renamed.name)}`), columnRule(renamed)];
    }
    case "setType": {
      const steps = alter(await setType(request, table, alteration));
      // A condition can mean something else for the new type.
      const checks = checksOn(table, findColumn(table, alteration.column));
      return steps.length > 0 && checks.length > 0 ? [...steps, constraintChange(table.constraints, checks)] : steps;
    }
    case "setDefault": {
      const column = findColumn(table, alteration.column);
      const value = alteration.default && (await resolveDefault(request, column.type, alteration.default));
      return redefinitionSteps(name, { ...column, default: value?.sql ?? null });
    }
    case "setNotNull": {
      const column = findColumn(table, alteration.column);
      const { notNull } = alteration;
      if (!notNull && primaryKeyColumns(table.constraints).includes(column.name))
        throw new LakehouseError(
          "INVALID_STATEMENT",
          `Column "${column.name}" is in the primary key, so it stays NOT NULL.`,
        );
      return column.nullable === notNull ? redefinitionSteps(name, { ...column, nullable: !notNull }, notNull) : [];
    }
  }
}

function hasColumn({ columns }: TableShape, name: string): boolean {
  return columns.some((column) => foldName(column.name) === foldName(name));
}

/** The rows that are there get the default: as one stored literal if that can be, and otherwise by an UPDATE. */
async function addColumn(
  request: Request,
  place: TablePlace,
  { column: given, existingOk }: Of<"addColumn">,
): Promise<Step[]> {
  const table = place.relation;
  const name = engineName(request, place);
  if (existingOk && hasColumn(table, given.path[0] ?? "")) return [];
  const column = await resolveColumn(request, given);
  const widened = { ...place, columns: [...table.columns, column], constraints: table.constraints };
  const constraints = await withConstraints(request, widened, given.constraints);
  const added = constraints.slice(table.constraints.length);
  if (primaryKeyColumns(added).length > 0) column.nullable = false;
  const { type, initial, default: value } = column;
  const quoted = quoteName(column.name);
  const fills = value && !initial;
  if (fills) request.expansion.flags.meetsTemplateTokens ||= table.holdsTemplateTokens;
  return [
    definition(`ALTER TABLE ${name} ADD COLUMN ${quoted} ${type}${initial ? ` DEFAULT ${initial}` : ""}`),
    ...(fills ? [change(`UPDATE ${name} SET ${quoted} = (${value})`, true)] : []),
    columnRule(column, !column.nullable),
    ...(added.length > 0 ? [constraintChange(constraints, added)] : []),
  ];
}

async function setType(request: Request, table: TableShape, alteration: Of<"setType">): Promise<string | undefined> {
  const column = findColumn(table, alteration.column);
  const type = await resolveType(request, column.name, alteration.type);
  if (type === column.type) return undefined;
  // Only signed integers hash alike. Look-ups would search other buckets than those that hold the rows.
  const bucketed = table.partitionKeys.some((key) => key.column === column.name && bucketsOf(key));
  if (bucketed && !/^(SMALLINT|INTEGER|BIGINT)$/.test(type)) {
    throw new LakehouseError("UNSUPPORTED_TYPE", `Column "${column.name}" is bucketed, so it can't become ${type}.`, {
      hint: "End the partitioning first.",
    });
  }
  const from = parseType(column.type);
  const to = parseType(type);
  // DuckLake would keep the fields' order and spelling, and so make another type than was asked for.
  if (widens(from, to) && keepsFields(from, to)) return `ALTER COLUMN ${quoteName(column.name)} TYPE ${type}`;
  const message = `Column "${column.name}" can't go from ${column.type} to ${type} in place.`;
  throw new LakehouseError("UNSUPPORTED_TYPE", message, {
    hint: "Integers and decimals can be widened, and a struct can gain fields at its end. For any other change, use CREATE OR REPLACE TABLE … AS SELECT.",
  });
}
