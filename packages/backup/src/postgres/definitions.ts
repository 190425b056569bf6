/**
 * Writes a schema's definition as SQL, from Postgres's own catalog, and refuses objects of kinds that it doesn't know.
 * `pg_dump` isn't used because it refuses a server newer than itself, and an image can't know the server's version.
 */
import { escapeIdentifier, type Queryable } from "@lakehouse/database";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { SchemaDefinition, TableColumns } from "../format.ts";

const here = "quote_ident(current_schema())::regnamespace";
const relations = (kind: string): string =>
  `(SELECT * FROM pg_class WHERE relnamespace = ${here} AND relkind = '${kind}') c`;
const columns = "pg_attribute a WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped";
const sequenceOptions = `format('INCREMENT %s MINVALUE %s MAXVALUE %s START %s CACHE %s%s',
  seqincrement, seqmin, seqmax, seqstart, seqcache, CASE WHEN seqcycle THEN ' CYCLE' END)`;
const ownedSequences = (how: string): string =>
  `pg_sequence JOIN pg_depend ON (classid, objid, deptype) = ('pg_class'::regclass, seqrelid, '${how}')`;
const withOptions = "' WITH (' || array_to_string(reloptions, ', ') || ')'";

const columnDefinition = `concat_ws(' ', quote_ident(attname), format_type(atttypid, atttypmod),
  (SELECT 'COLLATE ' || attcollation::regcollation FROM pg_type t WHERE t.oid = atttypid AND typcollation <> attcollation),
  CASE WHEN attnotnull THEN 'NOT NULL' END,
  (SELECT format('GENERATED ALWAYS AS (%s) %s', pg_get_expr(adbin, adrelid), CASE attgenerated WHEN 's' THEN 'STORED' END)
   FROM pg_attrdef WHERE (adrelid, adnum) = (attrelid, attnum) AND attgenerated <> ''),
  (SELECT format('GENERATED %s AS IDENTITY (SEQUENCE NAME %s %s)',
     CASE attidentity WHEN 'a' THEN 'ALWAYS' ELSE 'BY DEFAULT' END, seqrelid::regclass, ${sequenceOptions})
   FROM ${ownedSequences("i")} WHERE (refobjid, refobjsubid) = (attrelid, attnum)))`;

const before = [
  `SELECT format('CREATE TYPE %I AS ENUM (%s)', typname, string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder))
   FROM pg_type t JOIN pg_enum ON enumtypid = t.oid WHERE typnamespace = ${here} GROUP BY typname`,
  `SELECT format('CREATE SEQUENCE %I AS %s %s', relname, seqtypid::regtype, ${sequenceOptions})
   FROM ${relations("S")} JOIN pg_sequence ON seqrelid = c.oid WHERE c.oid NOT IN (SELECT seqrelid FROM ${ownedSequences("i")})`,
  `SELECT format('CREATE %sTABLE %I (%s)%s', CASE relpersistence WHEN 'u' THEN 'UNLOGGED ' END, relname,
     (SELECT string_agg(${columnDefinition}, ', ' ORDER BY attnum) FROM ${columns}), ${withOptions})
   FROM ${relations("r")} ORDER BY c.oid`,
  `SELECT pg_get_functiondef(oid) FROM pg_proc WHERE pronamespace = ${here} ORDER BY oid`,
];

const after = [
  `SELECT format('ALTER TABLE %I ALTER %I SET DEFAULT %s', relname, attname, pg_get_expr(adbin, adrelid))
   FROM ${relations("r")} JOIN pg_attrdef ON adrelid = c.oid JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
   WHERE attgenerated = ''`,
  `SELECT format('ALTER SEQUENCE %s OWNED BY %I.%I', seqrelid::regclass, relname, attname) FROM ${ownedSequences("a")}
   JOIN ${relations("r")} ON c.oid = refobjid JOIN pg_attribute ON (attrelid, attnum) = (refobjid, refobjsubid)`,
  `SELECT pg_get_indexdef(indexrelid) FROM ${relations("r")} JOIN pg_index ON indrelid = c.oid
   WHERE indisvalid AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid AND contype <> 'f')`,
  `SELECT format('ALTER TABLE %I ADD CONSTRAINT %I %s', relname, conname, pg_get_constraintdef(k.oid))
   FROM ${relations("r")} JOIN pg_constraint k ON conrelid = c.oid WHERE contype NOT IN ('n', 't') ORDER BY contype = 'f', k.oid`,
  `SELECT format('CREATE VIEW %I%s AS %s', relname, ${withOptions}, pg_get_viewdef(c.oid)) FROM ${relations("v")} ORDER BY c.oid`,
  `SELECT pg_get_triggerdef(t.oid) FROM pg_trigger t JOIN pg_class c ON c.oid = tgrelid
   WHERE relnamespace = ${here} AND NOT tgisinternal`,
  `SELECT format('REVOKE ALL ON ROUTINE %s FROM PUBLIC', oid::regprocedure) FROM pg_proc
   WHERE pronamespace = ${here} AND NOT has_function_privilege('public', oid, 'EXECUTE')`,
  `SELECT format('COMMENT ON TABLE %I IS %L', relname, text)
   FROM ${relations("r")}, obj_description(c.oid, 'pg_class') text WHERE text IS NOT NULL`,
];

const unknown = `SELECT relname FROM pg_class c WHERE relnamespace = ${here}
    AND (relkind NOT IN ('r', 'i', 'S', 'v') OR relrowsecurity OR (relkind = 'r' AND (relhasrules OR relhassubclass)))
  UNION ALL SELECT typname FROM pg_type WHERE typnamespace = ${here} AND typtype IN ('d', 'r')
  UNION ALL SELECT proname FROM pg_proc WHERE pronamespace = ${here} AND prokind IN ('a', 'w')`;

/** The services' schemas, the ledger, and each project's DuckLake. A project's name never begins with `_`. */
export function listSchemas(database: Queryable): Promise<{ name: string; owner: string | null }[]> {
  return database.query(`SELECT nspname AS name,
      pg_get_userbyid(nullif(nspowner, (SELECT datdba FROM pg_database WHERE datname = current_database()))) AS owner
    FROM pg_namespace n WHERE nspname <> 'public' AND NOT starts_with(nspname, 'project__')
      AND EXISTS (SELECT FROM pg_class WHERE relnamespace = n.oid AND relname IN ('migrations', 'ducklake_metadata'))
    ORDER BY nspname`);
}

export async function enterSchema(transaction: Queryable, schema: string): Promise<void> {
  await transaction.query(`SET LOCAL search_path = ${escapeIdentifier(schema)}`);
}

/** Describes the schema set by `enterSchema`. A table with the comment `not backed up` has its rows left out. */
export async function describeSchema(
  transaction: Queryable,
): Promise<Pick<SchemaDefinition, "before" | "after"> & { tables: TableColumns[] }> {
  async function texts(queries: string[]): Promise<string[]> {
    const found: string[] = [];
    for (const query of queries) found.push(...(await transaction.query<object>(query)).flatMap(Object.values));
    return found;
  }
  const [strange] = await texts([unknown]);
  if (strange) {
    const message = `The database holds "${strange}", of a kind that Lakehouse doesn't make and can't back up.`;
    throw new LakehouseError("FAILED_PRECONDITION", message, { hint: "Move it to a schema of its own." });
  }
  const positions = await texts([
    `SELECT format($$SELECT format('SELECT setval(%%L, %%s, %%L)', %L, last_value, is_called) FROM %I$$,
       quote_ident(relname), relname) FROM ${relations("S")}`,
  ]);
  return {
    before: await texts(before),
    after: await texts([...after, ...positions]),
    tables: await transaction.query(`SELECT relname AS name,
        (SELECT json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) ORDER BY attnum)
         FROM ${columns} AND attgenerated = '') AS columns
      FROM ${relations("r")} WHERE obj_description(c.oid, 'pg_class') IS DISTINCT FROM 'not backed up' ORDER BY relname`),
  };
}
