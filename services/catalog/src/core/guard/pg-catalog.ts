/** `pg_catalog`, built for each caller from what they may read. Pure. */
import { hash } from "node:crypto";
import { inlineRows, type Json } from "@lakehouse/sql";
import {
  type CatalogTable,
  catalogTables,
  describeType,
  isCatalogTable,
  postgresTypes,
  systemOids,
} from "@lakehouse/sql/postgres";
import { seesProject } from "../governance/access.ts";
import { actorById } from "../governance/actors.ts";
import type { Actor, SchemaRules } from "../governance/state.ts";
import { listConstraints } from "./constraints.ts";
import type { ProjectContext } from "./context.ts";
import { columnsFor, definitionFor, visibleSchemas } from "./information-schema.ts";
import {
  btreeOid,
  constraintRows,
  indexDefinition,
  indexRow,
  keysAmong,
  type Numbered,
  numbered,
} from "./pg-constraints.ts";
import { fullName, readable } from "./resolve.ts";

type Row = Partial<Record<string, Json>>;
type Seen = ReturnType<typeof seenBy>;

const heapOid = 2;
const defaultTablespaceOid = 1663;
const firstUserOid = 16_384;

/** An object's number comes from its name, so it outlasts a rebuild and tells nothing of what is hidden. */
function numbering(): (name: string) => number {
  const taken = new Set<number>();
  return (name) => {
    let oid = firstUserOid + (hash("sha256", name, "buffer").readUInt32BE() >>> 2);
    while (taken.has(oid)) oid++;
    taken.add(oid);
    return oid;
  };
}

function seenBy(context: ProjectContext, actor: Actor) {
  const number = numbering();
  const ownerOf = ({ ownerId }: SchemaRules): string => actorById(context.governance, ownerId)?.name ?? "";
  const visible = visibleSchemas(context, actor);
  const roles = new Map([...new Set([actor.name, ...visible.map(ownerOf)])].map((name) => [name, number(`@${name}`)]));
  const schemas = new Map(
    visible.map((schema) => [schema.name, { oid: number(schema.name), owner: ownerOf(schema), name: schema.name }]),
  );
  const relations = readable(context, actor).map((place) => {
    const { oid: schemaOid, owner = "" } = schemas.get(place.schema.name) ?? {};
    const isView = place.relation.kind === "view";
    return { ...place, oid: number(fullName(place)), schemaOid, owner, isView };
  });
  const constraints = numbered(listConstraints(context, actor, relations), number);
  const principal = context.governance.principals.get(actor.id);
  return { context, actor, principal, number, roles, schemas: [...schemas.values()], relations, constraints };
}

function columnsSeen({ context, actor, relations }: Seen) {
  return relations.flatMap((place) =>
    columnsFor(context, actor, place).map((column, index) => ({ ...column, table: place.oid, position: index + 1 })),
  );
}

function classRows({ relations, roles, constraints }: Seen): Row[] {
  const byTable = Map.groupBy(constraints, ({ table }) => table.oid);
  const common = ({ schemaOid, owner }: Numbered["table"]): Row => ({
    relnamespace: schemaOid,
    relowner: roles.get(owner),
    reltuples: -1,
    relpersistence: "p",
    relreplident: "d",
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
      relhasindex: keysAmong(own).length > 0 || null,
      relchecks: own.filter(({ kind }) => kind === "check").length || null,
      // Postgres enforces foreign keys by triggers, so psql looks for them only in a table that has those.
      relhastriggers: own.some(({ kind }) => kind === "foreign key") || null,
    };
  });
  const indexes = keysAmong(constraints).map(({ table, indexOid, name }) => ({
    ...common(table),
    oid: indexOid,
    relname: name,
    relkind: "i",
    relam: btreeOid,
  }));
  return [...tables, ...indexes];
}

/** The other tables are empty, because a lake has no such objects. */
const builders: Partial<Record<CatalogTable, (seen: Seen) => Row[]>> = {
  pg_am: () => [
    { oid: heapOid, amname: "heap", amtype: "t" },
    { oid: btreeOid, amname: "btree", amtype: "i" },
  ],
  pg_tablespace: () => [{ oid: defaultTablespaceOid, spcname: "pg_default" }],
  pg_settings: () => [{ name: "max_index_keys", setting: "32" }],
  pg_roles: ({ roles }) =>
    [...roles].flatMap(([rolname, oid]) => (rolname ? { oid, rolname, rolcanlogin: true, rolconnlimit: -1 } : [])),
  pg_database: ({ context, principal, number }) =>
    [...context.governance.projects.values()]
      .filter((project) => project === context.project || (principal && seesProject(principal, project)))
      .map(({ name }) => ({
        oid: number(`/${name}`),
        datname: name,
        encoding: 6,
        datallowconn: true,
        datconnlimit: -1,
        datlocprovider: "c",
        datcollate: "C",
        datctype: "C",
        dattablespace: defaultTablespaceOid,
      })),
  pg_namespace: ({ schemas, roles }) => [
    { oid: systemOids.pg_catalog, nspname: "pg_catalog" },
    ...schemas.map(({ oid, name, owner }) => ({ oid, nspname: name, nspowner: roles.get(owner) })),
  ],
  pg_class: classRows,
  pg_constraint: ({ constraints, relations }) => constraintRows(constraints, relations),
  pg_index: ({ constraints }) => keysAmong(constraints).map(indexRow),
  pg_indexes: ({ constraints }) =>
    keysAmong(constraints).map((key) => ({
      schemaname: key.table.schema.name,
      tablename: key.table.name,
      indexname: key.name,
      indexdef: indexDefinition(key),
    })),
  pg_tables: ({ relations }) =>
    relations.flatMap(({ schema, name, owner, isView }) =>
      isView ? [] : { schemaname: schema.name, tablename: name, tableowner: owner },
    ),
  pg_views: ({ context, actor, relations }) =>
    relations
      .filter(({ isView }) => isView)
      .map((place) => ({
        schemaname: place.schema.name,
        viewname: place.name,
        viewowner: place.owner,
        definition: definitionFor(context, actor, place),
      })),
  pg_attribute: (seen) =>
    columnsSeen(seen).map((column) => {
      const { type, modifier } = describeType(column.type);
      return {
        attrelid: column.table,
        attname: column.name,
        attnum: column.position,
        attislocal: true,
        atttypid: type.oid,
        attlen: type.size,
        atttypmod: modifier,
        attndims: type.element ? 1 : 0,
        attnotnull: column.nullable === false,
        atthasdef: Boolean(column.default),
        attstattarget: -1,
        attidentity: "",
        attgenerated: "",
        attcompression: "",
        attstorage: "p",
      };
    }),
  pg_attrdef: (seen) =>
    columnsSeen(seen).flatMap(({ table, position, default: adbin }) =>
      adbin ? { adrelid: table, adnum: position, adbin } : [],
    ),
  pg_description: (seen) =>
    [
      ...seen.schemas.map(({ oid, name }) => ({
        objoid: oid,
        classoid: systemOids.pg_namespace,
        description: seen.context.shape.schemas.get(name)?.comment,
      })),
      ...seen.relations.map(({ oid, relation }) => ({
        objoid: oid,
        classoid: systemOids.pg_class,
        description: relation.comment,
      })),
      ...columnsSeen(seen).map(({ table, position, comment }) => ({
        objoid: table,
        classoid: systemOids.pg_class,
        objsubid: position,
        description: comment,
      })),
    ].filter(({ description }) => description),
  pg_type: () =>
    postgresTypes.map(({ oid, name, size, category, arrayOid, element }) => ({
      oid,
      typname: name,
      typnamespace: systemOids.pg_catalog,
      typlen: size,
      typcategory: category,
      typtype: "b",
      typisdefined: true,
      typdelim: ",",
      typelem: element?.oid,
      typarray: arrayOid,
      typtypmod: -1,
      typinput: element ? "array_in" : `${name}in`,
      typreceive: element ? "array_recv" : `${name}recv`,
    })),
};

/** Postgres has zero and false where a number or a flag says nothing. */
const blanks: Row = { BIGINT: 0, INTEGER: 0, BOOLEAN: false };

/** A query that gives one of its tables. Undefined if it has none of that name. */
export function pgCatalog(context: ProjectContext, actor: Actor, table: string): string | undefined {
  if (!isCatalogTable(table)) return undefined;
  const columns = Object.entries(catalogTables[table]);
  const rows = builders[table]?.(seenBy(context, actor)) ?? [];
  // A column that no row sets is one constant, which keeps the text short for a project of thousands of tables.
  const given = columns.filter(([name], index) => index === 0 || rows.some((row) => row[name] != null));
  const list = columns.map(([name, type]) => {
    const value = given.some(([each]) => each === name) ? name : "NULL";
    return `coalesce(${value}, ${blanks[type] ?? "NULL"})::${type} AS ${name}`;
  });
  return `SELECT ${list.join(", ")} FROM (${inlineRows(Object.fromEntries(given), rows)})`;
}
