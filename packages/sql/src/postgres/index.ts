export { type CatalogTable, catalogTables, isCatalogTable, systemOids } from "./catalog-tables.ts";
export { fromPostgres } from "./dialect.ts";
export type { Connection } from "./functions.ts";
export { carrierOf, describeType, type PostgresType, postgresTypes, typeNamed, typeWithOid } from "./types.ts";
