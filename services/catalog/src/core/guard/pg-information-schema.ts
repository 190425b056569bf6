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

const ofTable = "table_catalog table_schema table_name";

/** Only the caller's own, however they came by them. */
const privileges = listing(`grantor grantee ${ofTable} privilege_type is_grantable with_hierarchy`, (context, actor) =>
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
    `character_set_catalog character_set_schema character_set_name character_repertoire form_of_use
     default_collate_catalog default_collate_schema default_collate_name`,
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
    `${ofTable} column_name ordinal_position:i column_default is_nullable data_type character_maximum_length:i
     character_octet_length:i numeric_precision:i numeric_precision_radix:i numeric_scale:i datetime_precision:i
     interval_type interval_precision:i character_set_catalog character_set_schema character_set_name
     collation_catalog collation_schema collation_name domain_catalog domain_schema domain_name
     udt_catalog udt_schema udt_name scope_catalog scope_schema scope_name maximum_cardinality:i
     dtd_identifier is_self_referencing is_identity identity_generation identity_start identity_increment
     identity_maximum identity_minimum identity_cycle is_generated generation_expression is_updatable column_comment`,
    columnRows,
  ),
  role_table_grants: privileges,
  table_privileges: privileges,
  schemata: listing(
    `catalog_name schema_name schema_owner default_character_set_catalog default_character_set_schema
     default_character_set_name sql_path schema_comment`,
    schemaRows,
  ),
  tables: listing(
    `${ofTable} table_type self_referencing_column_name reference_generation user_defined_type_catalog
     user_defined_type_schema user_defined_type_name is_insertable_into is_typed commit_action table_comment status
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
  routines: listing(`specific_catalog specific_schema specific_name routine_catalog routine_schema
    routine_name routine_type data_type routine_definition`),
  sequences: listing(`sequence_catalog sequence_schema sequence_name data_type start_value minimum_value
    maximum_value increment cycle_option`),
  triggers: listing(`trigger_catalog trigger_schema trigger_name event_manipulation event_object_catalog
    event_object_schema event_object_table action_statement action_timing`),
};
