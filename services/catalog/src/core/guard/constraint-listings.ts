/** The tables of `information_schema` that list constraints. Pure. */
import { inlineRows, isKey, printCondition, printConstraint } from "@lakehouse/sql";
import type { Actor } from "../governance/state.ts";
import { type Listed, type listConstraints, referencedKey } from "./constraints.ts";
import type { ProjectContext } from "./context.ts";
import { type Occupied, readable } from "./resolve.ts";

type Rows = Parameters<typeof inlineRows>[1];

const text = (names: string): Record<string, string> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, "VARCHAR"]));
const ofConstraint = "constraint_catalog constraint_schema constraint_name";
const ofTable = "table_catalog table_schema table_name";

function listing(
  list: typeof listConstraints,
  columns: Record<string, string>,
  rowsOf: (constraint: Listed<Occupied>, all: Listed<Occupied>[], project: string) => Rows,
): (context: ProjectContext, actor: Actor) => string {
  return (context, actor) => {
    const project = context.project.name;
    const all = list(context, actor, readable(context, actor));
    const rows = all.flatMap((constraint) => {
      const { schema, name } = constraint.table;
      const own = { constraint_catalog: project, constraint_schema: schema.name, constraint_name: constraint.name };
      const table = { table_catalog: project, table_schema: schema.name, table_name: name };
      return rowsOf(constraint, all, project).map((row) => ({ ...own, ...table, ...row }));
    });
    return inlineRows(columns, rows);
  };
}

export const constraintListings = (list: typeof listConstraints) => ({
  table_constraints: listing(
    list,
    text(`${ofConstraint} ${ofTable} constraint_type is_deferrable initially_deferred enforced nulls_distinct
      constraint_definition`),
    (constraint) => [
      {
        constraint_type: constraint.kind.toUpperCase(),
        is_deferrable: "NO",
        initially_deferred: "NO",
        enforced: constraint.kind === "foreign key" ? "NO" : "YES",
        nulls_distinct: constraint.kind === "unique" ? (constraint.nullsNotDistinct ? "NO" : "YES") : null,
        constraint_definition: printConstraint(constraint),
      },
    ],
  ),
  key_column_usage: listing(
    list,
    {
      ...text(`${ofConstraint} ${ofTable} column_name`),
      ordinal_position: "INTEGER",
      position_in_unique_constraint: "INTEGER",
    },
    (constraint, all) => {
      if (constraint.kind === "check") return [];
      const referenced = isKey(constraint) ? [] : constraint.references.columns;
      const key = isKey(constraint) ? undefined : referencedKey(all, constraint);
      return constraint.columns.map((column_name, index) => ({
        column_name,
        ordinal_position: index + 1,
        position_in_unique_constraint: key ? key.columns.indexOf(referenced[index] ?? "") + 1 : null,
      }));
    },
  ),
  constraint_column_usage: listing(list, text(`${ofTable} column_name ${ofConstraint}`), (constraint) => {
    if (constraint.kind !== "foreign key") return constraint.columns.map((column_name) => ({ column_name }));
    const { schema: table_schema, table: table_name, columns } = constraint.references;
    return columns.map((column_name) => ({ table_schema, table_name, column_name }));
  }),
  referential_constraints: listing(
    list,
    text(`${ofConstraint} unique_constraint_catalog unique_constraint_schema unique_constraint_name
      match_option update_rule delete_rule`),
    (constraint, all, project) => {
      if (constraint.kind !== "foreign key") return [];
      const key = referencedKey(all, constraint);
      return [
        {
          unique_constraint_catalog: key && project,
          unique_constraint_schema: key?.table.schema.name,
          unique_constraint_name: key?.name,
          match_option: "NONE",
          update_rule: constraint.onUpdate ?? "NO ACTION",
          delete_rule: constraint.onDelete ?? "NO ACTION",
        },
      ];
    },
  ),
  check_constraints: listing(list, text(`${ofConstraint} check_clause`), (constraint) =>
    constraint.kind === "check" ? [{ check_clause: printCondition(constraint) }] : [],
  ),
});
