/** Decides an ALTER TABLE that is about a column. There are no steps where the table is already so. */

import type { TableShape } from "@lakehouse/ducklake";
import { refuseClashingKeys } from "@lakehouse/engine/faults";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Alteration, foldName, quoteName } from "@lakehouse/sql";
import { checkColumnName, columnRule, findColumn, redefinitionSteps, resolveColumn } from "./columns.ts";
import type { ConstraintAlteration } from "./constraint-changes.ts";
import { withConstraints } from "./constraint-definitions.ts";
import { constraintChange, primaryKeyColumns } from "./constraints.ts";
import { change, definition, type Request, type Step } from "./decision.ts";
import { resolveDefault } from "./defaults.ts";
import { addField, dropField, renameField } from "./field-alterations.ts";
import { engineName, type TablePlace } from "./targets.ts";

type Of<Kind> = Extract<Alteration, { kind: Kind }>;

export async function alterationSteps(
  request: Request,
  place: TablePlace,
  alteration: Exclude<Alteration, { kind: "setPartitioning" | "setType" } | ConstraintAlteration>,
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
