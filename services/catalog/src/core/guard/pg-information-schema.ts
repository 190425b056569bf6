/** `information_schema` in Postgres's dialect: with Postgres's columns, and its names for types. Pure. */
import { columnsListed, type PostgresType } from "@lakehouse/sql/postgres";
import { owns } from "../governance/access.ts";
import type { Actor } from "../governance/state.ts";
import { isTemporary } from "../governance/temporary.ts";
import { builtTable, type Row } from "./built-table.ts";
import { constraintListings } from "./constraint-listings.ts";
import type { ProjectContext } from "./context.ts";
import { identify, schemaRows, tableRow, viewRows, yesOrNo } from "./information-schema.ts";
import { postgresColumns, postgresConstraints } from "./pg-objects.ts";
import { privilegesOnTable } from "./pg-privileges.ts";
import { readable } from "./resolve.ts";

type Builder = (context: ProjectContext, actor: Actor) => string;

const listing =
  (columns: string, rows?: (context: ProjectContext, actor: Actor) => Row[]): Builder =>
  (context, actor) =>
    builtTable(columnsListed(columns), rows?.(context, actor) ?? []);

const binaryDigits: Record<string, number> = { int2: 16, int4: 32, int8: 64, float4: 24, float8: 53 };

function measuresOf({ name, category }: PostgresType, modifier: number): Row {
  const size = modifier < 0 ? undefined : modifier - 4;
  if (name === "numeric") {
    const declared = size === undefined ? {} : { numeric_precision: size >> 16, numeric_scale: size & 0xffff };
    return { ...declared, numeric_precision_radix: 10 };
  }
  if (binaryDigits[name]) {
    const numeric_scale = name.startsWith("int") ? 0 : null;
    return { numeric_precision: binaryDigits[name], numeric_precision_radix: 2, numeric_scale };
  }
  if (category === "S") return { character_maximum_length: size, character_octet_length: size ? 4 * size : 2 ** 30 };
  return "DT".includes(category) ? { datetime_precision: name === "date" ? 0 : 6 } : {};
}

function columnRows(context: ProjectContext, actor: Actor): Row[] {
  return readable(context, actor).flatMap((place) =>
    postgresColumns(context, actor, place).map(({ type, ...column }) => ({
      ...identify(context, place),
      ...measuresOf(type, column.modifier),
      column_name: column.name,
      ordinal_position: column.position,
      column_default: column.default,
      is_nullable: yesOrNo(column.nullable ?? true),
      data_type: type.element ? "ARRAY" : type.spelling,
      udt_catalog: context.project.name,
      udt_schema: "pg_catalog",
      udt_name: type.name,
      is_self_referencing: "NO",
      is_identity: "NO",
      identity_cycle: "NO",
      is_generated: "NEVER",
      is_updatable: yesOrNo(place.relation.kind === "table"),
      column_comment: column.comment,
    })),
  );
}

const ofTable = "table_catalog:n table_schema:n table_name:n";

/** Only the caller's own, however they came by them. */
const privileges = listing(
  `grantor:n grantee:n ${ofTable} privilege_type is_grantable with_hierarchy`,
  (context, actor) =>
    readable(context, actor).flatMap((place) =>
      privilegesOnTable(context, actor, place).map((privilege_type) => ({
        ...identify(context, place),
        grantee: actor.name,
        privilege_type,
        is_grantable: yesOrNo(owns(actor, place.schema)),
        with_hierarchy: yesOrNo(privilege_type === "SELECT"),
      })),
    ),
);

/** Our own columns follow Postgres's. */
export const postgresListings: Record<string, Builder> = {
  ...constraintListings(postgresConstraints),
  character_sets: listing(
    `character_set_catalog:n character_set_schema:n character_set_name:n character_repertoire:n form_of_use:n
     default_collate_catalog:n default_collate_schema:n default_collate_name:n`,
    ({ project }) => [
      {
        character_set_name: "UTF8",
        character_repertoire: "UCS",
        form_of_use: "UTF8",
        default_collate_catalog: project.name,
      },
    ],
  ),
  columns: listing(
    `${ofTable} column_name:n ordinal_position:i column_default is_nullable data_type character_maximum_length:i
     character_octet_length:i numeric_precision:i numeric_precision_radix:i numeric_scale:i datetime_precision:i
     interval_type interval_precision:i character_set_catalog:n character_set_schema:n character_set_name:n
     collation_catalog:n collation_schema:n collation_name:n domain_catalog:n domain_schema:n domain_name:n
     udt_catalog:n udt_schema:n udt_name:n scope_catalog:n scope_schema:n scope_name:n maximum_cardinality:i
     dtd_identifier:n is_self_referencing is_identity identity_generation identity_start identity_increment
     identity_maximum identity_minimum identity_cycle is_generated generation_expression is_updatable column_comment`,
    columnRows,
  ),
  role_table_grants: privileges,
  table_privileges: privileges,
  schemata: listing(
    `catalog_name:n schema_name:n schema_owner:n default_character_set_catalog:n default_character_set_schema:n
     default_character_set_name:n sql_path schema_comment`,
    schemaRows,
  ),
  tables: listing(
    `${ofTable} table_type self_referencing_column_name:n reference_generation user_defined_type_catalog:n
     user_defined_type_schema:n user_defined_type_name:n is_insertable_into is_typed commit_action table_comment status
     rows_lost:l`,
    (context, actor) =>
      readable(context, actor).map((place) => ({
        ...tableRow(context, actor, place),
        ...(isTemporary(place.schema) && place.relation.kind === "table" && { table_type: "LOCAL TEMPORARY" }),
        is_typed: "NO",
      })),
  ),
  views: listing(`${ofTable} view_definition check_option is_updatable is_insertable_into`, (context, actor) =>
    viewRows(context, actor).map((row) => ({
      ...row,
      check_option: "NONE",
      is_updatable: "NO",
      is_insertable_into: "NO",
    })),
  ),

  // A lake has none of these.
  routines: listing(`specific_catalog:n specific_schema:n specific_name:n routine_catalog:n routine_schema:n
    routine_name:n routine_type data_type routine_definition`),
  sequences: listing(`sequence_catalog:n sequence_schema:n sequence_name:n data_type start_value minimum_value
    maximum_value increment cycle_option`),
  triggers: listing(`trigger_catalog:n trigger_schema:n trigger_name:n event_manipulation event_object_catalog:n
    event_object_schema:n event_object_table:n action_statement action_timing`),
};
