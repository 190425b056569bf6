export {
  type CatalogColumn,
  type CatalogTable,
  catalogColumns,
  catalogSchemaOid,
  columnsListed,
  isCatalogTable,
  systemOids,
} from "./catalog-tables.ts";
export { fromPostgres } from "./dialect.ts";
export { type Connection, typeOids } from "./references.ts";
export { lockingRead } from "./row-locks.ts";
export { carrierOf, describeType, type PostgresType, postgresTypes, typeNamed, typeWithOid } from "./types.ts";
