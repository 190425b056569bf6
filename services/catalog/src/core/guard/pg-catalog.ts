/** `pg_catalog`, built for each caller from what they may read. */
import { printConstraint } from "@lakehouse/sql";
import {
  type CatalogTable,
  catalogColumns,
  catalogSchemaOid,
  isCatalogTable,
  systemOids,
} from "@lakehouse/sql/postgres";
import { seesProject } from "../governance/access.ts";
import { readsWhole } from "../governance/effective-policy.ts";
import { isTemporary } from "../governance/temporary.ts";
import { builtTable, type Row } from "./built-table.ts";
import type { ProjectContext } from "./context.ts";
import type { Expansion, Scope } from "./expansion.ts";
import { columnsFor, definitionFor } from "./information-schema.ts";
import { btreeOid, constraintRows, indexDefinition, indexParts, indexRow, keysAmong } from "./pg-constraints.ts";
import { columnsSeen, type Seen, seenBy } from "./pg-objects.ts";
import { privilegesOnProject, privilegesOnSchema, privilegesOnTable } from "./pg-privileges.ts";
import { collationOf, defaultCollationOid, functionRows, layoutOf, typeRows } from "./pg-types.ts";
import { fullName } from "./resolve.ts";

type Relation = Seen["relations"][number];

interface Asked extends Seen {
  settings: Record<string, string>;
  /** The statement may read `reltuples`. */
  wantsCounts: boolean;
}

const heapOid = 2;
const defaultTablespaceOid = 1663;
const utf8 = 6;

/** Only of the tables that no policy narrows for the caller, and as they were last committed. */
async function sizesSeen({ context, actor, relations }: Seen) {
  const whole = relations.filter(
    ({ schema, name, relation, isView }) =>
      !isView && readsWhole(actor, context.project, schema, name) && !context.session?.own.has(relation),
  );
  const sizes = await context.sizes(whole.map(({ relation }) => relation.id));
  return ({ relation }: Relation) => sizes.get(relation.id);
}

function projectsSeen({ context, actor, number }: Seen) {
  const principal = context.governance.principals.get(actor.id);
  return [...context.governance.projects.values()]
    .filter((project) => project.name === context.project.name || (principal && seesProject(principal, project)))
    .map((project) => ({ project, oid: number(`/${project.name}`) }));
}

async function classRows(asked: Asked): Promise<Row[]> {
  const { context, actor, relations, roles, constraints } = asked;
  const sizeOf = asked.wantsCounts ? await sizesSeen(asked) : undefined;
  const byTable = Map.groupBy(constraints, ({ table }) => table.oid);
  const referenced = new Set(
    constraints.flatMap((each) =>
      each.kind === "foreign key" ? `${each.references.schema}.${each.references.table}` : [],
    ),
  );
  // `relpages` stays 0: given pages, DuckDB would read a table by ranges of `ctid`.
  const common = ({ schema, schemaOid, owner }: (typeof constraints)[number]["table"]): Row => ({
    relnamespace: schemaOid,
    relowner: roles.get(owner),
    relpersistence: isTemporary(schema) ? "t" : "p",
    relispopulated: true,
  });
  const tables = relations.map((table) => {
    const own = byTable.get(table.oid) ?? [];
    return {
      ...common(table),
      oid: table.oid,
      relname: table.name,
      relkind: table.isView ? "v" : "r",
      relam: table.isView ? 0 : heapOid,
      reltuples: sizeOf?.(table)?.rows ?? -1,
      relnatts: columnsFor(context, actor, table).length,
      relreplident: table.isView ? "n" : "d",
      relhasindex: keysAmong(own).length > 0,
      relchecks: own.filter(({ kind }) => kind === "check").length,
      // Postgres enforces foreign keys by triggers, so psql looks for them only in a table that has those.
      relhastriggers: own.some(({ kind }) => kind === "foreign key") || referenced.has(fullName(table)),
    };
  });
  const indexes = keysAmong(constraints).map(({ table, indexOid, name, columns }) => ({
    ...common(table),
    oid: indexOid,
    relname: name,
    relkind: "i",
    relam: btreeOid,
    reltuples: -1,
    relnatts: columns.length,
    relreplident: "n",
  }));
  return [...tables, ...indexes];
}

function attributeRows(seen: Seen): Row[] {
  const columns = columnsSeen(seen);
  const byTable = Map.groupBy(columns, ({ table }) => table);
  const indexed = keysAmong(seen.constraints).flatMap(({ table, indexOid, columns: names }) =>
    names.flatMap((wanted, index) => {
      const column = byTable.get(table.oid)?.find(({ name }) => name === wanted);
      return column ? { ...column, table: indexOid, position: index + 1, nullable: true, default: null } : [];
    }),
  );
  return [...columns, ...indexed].map(({ type, ...column }) => ({
    attrelid: column.table,
    attname: column.name,
    atttypid: type.oid,
    attstattarget: -1,
    attlen: type.size,
    attnum: column.position,
    attndims: type.element ? 1 : 0,
    attcacheoff: -1,
    atttypmod: column.modifier,
    attbyval: layoutOf(type).byval,
    attalign: layoutOf(type).align,
    attstorage: layoutOf(type).storage,
    attnotnull: column.nullable === false,
    atthasdef: Boolean(column.default),
    attislocal: true,
    attcollation: collationOf(type),
  }));
}

function descriptionRows(seen: Seen): Row[] {
  const { pg_namespace, pg_class } = systemOids;
  return [
    ...seen.schemas.map(({ oid, name }) => ({
      objoid: oid,
      classoid: pg_namespace,
      description: seen.context.shape.schemas.get(name)?.comment,
    })),
    ...seen.relations.map(({ oid, relation }) => ({ objoid: oid, classoid: pg_class, description: relation.comment })),
    ...columnsSeen(seen).map(({ table, position, comment }) => ({
      objoid: table,
      classoid: pg_class,
      objsubid: position,
      description: comment,
    })),
  ].filter(({ description }) => description);
}

function objectRows(seen: Seen): Row[] {
  const { context, actor, schemas, relations, constraints } = seen;
  const relation = (oid: number, schema_name: string, name: string, privileges: string[]): Row => ({
    oid,
    kind: "relation",
    schema_name,
    name,
    privileges,
  });
  return [
    ...projectsSeen(seen).map(({ oid, project }) => ({
      oid,
      kind: "database",
      name: project.name,
      privileges: privilegesOnProject(actor, project),
    })),
    { oid: catalogSchemaOid, kind: "schema", name: "pg_catalog", privileges: ["USAGE"] },
    ...schemas.map(({ oid, name, rules }) => ({
      oid,
      kind: "schema",
      name,
      privileges: privilegesOnSchema(actor, rules),
    })),
    ...Object.entries(systemOids).map(([name, oid]) => relation(oid, "pg_catalog", name, ["SELECT"])),
    ...relations.map((each) =>
      relation(each.oid, each.schema.name, each.name, privilegesOnTable(context, actor, each)),
    ),
    ...keysAmong(constraints).map(({ indexOid, table, name }) => relation(indexOid, table.schema.name, name, [])),
  ];
}

/** A project's size is that of the tables whose sizes the caller may know. */
async function sizeRows(seen: Seen): Promise<Row[]> {
  const sizeOf = await sizesSeen(seen);
  const relations = seen.relations.map((each) => ({ oid: each.oid, bytes: each.isView ? 0 : sizeOf(each)?.bytes }));
  const total = relations.reduce((sum, { bytes = 0 }) => sum + bytes, 0);
  const indexes = keysAmong(seen.constraints).map(({ indexOid }) => ({ oid: indexOid, bytes: 0 }));
  return [{ oid: seen.number(`/${seen.context.project.name}`), bytes: total }, ...relations, ...indexes];
}

const named = ({ schema, name }: Pick<Relation, "schema" | "name">): Row => ({
  schemaname: schema.name,
  tablename: name,
});
const tablesAmong = (relations: Relation[]): Relation[] => relations.filter(({ isView }) => !isView);
const viewsAmong = (relations: Relation[]): Relation[] => relations.filter(({ isView }) => isView);
const rolesAmong = (roles: Seen["roles"]): [string, number][] => [...roles].filter(([name]) => name);

/** The other tables are empty, because a lake has no such objects. */
const builders: Partial<Record<CatalogTable, (asked: Asked) => Row[] | Promise<Row[]>>> = {
  pg_am: () => [
    { oid: heapOid, amname: "heap", amtype: "t" },
    { oid: btreeOid, amname: "btree", amtype: "i" },
  ],
  pg_attrdef: (seen) =>
    columnsSeen(seen).flatMap(({ table, position, default: adbin }) =>
      adbin ? { oid: seen.number(`${table}#${position}`), adrelid: table, adnum: position, adbin } : [],
    ),
  pg_attribute: attributeRows,
  pg_class: classRows,
  pg_collation: () => [
    {
      oid: defaultCollationOid,
      collname: "default",
      collnamespace: catalogSchemaOid,
      collprovider: "d",
      collisdeterministic: true,
      collencoding: -1,
    },
  ],
  pg_constraint: ({ constraints, relations }) => constraintRows(constraints, relations),
  pg_database: (seen) =>
    projectsSeen(seen).map(({ oid, project }) => ({
      oid,
      datname: project.name,
      encoding: utf8,
      datallowconn: true,
      datconnlimit: -1,
      datlocprovider: "c",
      datcollate: "C",
      datctype: "C",
      dattablespace: defaultTablespaceOid,
    })),
  pg_description: descriptionRows,
  pg_index: ({ constraints }) => keysAmong(constraints).map(indexRow),
  pg_indexes: ({ constraints }) =>
    keysAmong(constraints).map((key) => ({ ...named(key.table), indexname: key.name, indexdef: indexDefinition(key) })),
  pg_lakehouse_definitions: ({ context, actor, relations, constraints }) => [
    ...viewsAmong(relations).map((view) => ({ oid: view.oid, definition: definitionFor(context, actor, view) })),
    ...constraints.map((constraint) => ({ oid: constraint.oid, definition: printConstraint(constraint) })),
    ...keysAmong(constraints).flatMap((key) =>
      indexParts(key).map((definition, part) => ({ oid: key.indexOid, part, definition })),
    ),
  ],
  pg_lakehouse_objects: objectRows,
  pg_lakehouse_sizes: sizeRows,
  pg_namespace: ({ schemas, roles }) => [
    { oid: catalogSchemaOid, nspname: "pg_catalog" },
    ...schemas.map(({ oid, name, owner }) => ({ oid, nspname: name, nspowner: roles.get(owner) })),
  ],
  pg_proc: functionRows,
  pg_roles: ({ roles }) =>
    rolesAmong(roles).map(([rolname, oid]) => ({
      oid,
      rolname,
      rolinherit: true,
      rolcanlogin: true,
      rolconnlimit: -1,
    })),
  pg_settings: ({ settings }) =>
    Object.entries({ ...settings, max_index_keys: "32" }).map(([name, setting]) => ({
      name: ["DateStyle", "IntervalStyle", "TimeZone"].find((each) => each.toLowerCase() === name) ?? name,
      setting,
    })),
  async pg_stat_user_tables(seen) {
    const sizeOf = await sizesSeen(seen);
    return tablesAmong(seen.relations).map((table) => ({
      relid: table.oid,
      schemaname: table.schema.name,
      relname: table.name,
      n_live_tup: sizeOf(table)?.rows,
    }));
  },
  pg_tables({ relations, constraints }) {
    const keyed = new Set(keysAmong(constraints).map(({ table }) => table.oid));
    return tablesAmong(relations).map((table) => ({
      ...named(table),
      tableowner: table.owner,
      hasindexes: keyed.has(table.oid),
    }));
  },
  pg_tablespace: () => [{ oid: defaultTablespaceOid, spcname: "pg_default" }],
  pg_type: typeRows,
  pg_user: ({ roles }) => rolesAmong(roles).map(([usename, usesysid]) => ({ usename, usesysid })),
  pg_views: ({ context, actor, relations }) =>
    viewsAmong(relations).map((view) => ({
      schemaname: view.schema.name,
      viewname: view.name,
      viewowner: view.owner,
      definition: definitionFor(context, actor, view),
    })),
};

/** What Postgres has where a column says nothing. A count that isn't known stays NULL. */
const blanks: Row = { oid: 0, regproc: 0, int2: 0, int4: 0, bool: false, char: "" };

/** A query that gives one of its tables. Undefined if it has none of that name. */
export async function pgCatalog(
  { usesNullRows, influences }: Expansion,
  context: ProjectContext,
  { reader, settings = {} }: Scope,
  table: string,
): Promise<string | undefined> {
  if (!isCatalogTable(table)) return undefined;
  // Counts are summed over all the tables' files, and most queries of `pg_class` have no use for them.
  const wantsCounts = influences.texts.some(({ text }) => /reltuples|\*/i.test(text));
  const build = usesNullRows ? undefined : builders[table];
  const rows = await build?.({ ...seenBy(context, reader), settings, wantsCounts });
  return builtTable(catalogColumns(table), rows ?? [], blanks);
}
