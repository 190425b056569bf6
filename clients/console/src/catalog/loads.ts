/** What the caller may see and do in a project. */
import { Privilege, TableKind } from "@lakehouse/proto/v1";
import { allItems, lake, useAll, useLoad } from "../api/index.ts";
import { actsAs, useWorkspace } from "../shell/workspace.ts";

/** Its schemas, each with its tables. */
export function useCatalog(project: string) {
  return useLoad(["catalog", project], async (call) => {
    const [schemas, tables] = await Promise.all([
      allItems(lake.projects.listSchemas, { project }, call),
      allItems(lake.tables.listTables, { project }, call),
    ]);
    const bySchema = Map.groupBy(tables, ({ schema }) => schema);
    return schemas.map((schema) => ({ ...schema, tables: bySchema.get(schema.name) ?? [] }));
  });
}

export type CatalogSchema = NonNullable<ReturnType<typeof useCatalog>["data"]>[number];

/** By table. Pages are drawn without waiting for it. */
export function useSizes(project: string, schema: string) {
  return useLoad(["table sizes", project, schema], async (call) => {
    const sizes = await allItems(lake.tables.listTableSizes, { project, schema }, call);
    return new Map(sizes.map((size) => [size.table, size]));
  }).data;
}

/** Only for choosing which buttons to show. The lake decides for itself. */
export function useRights(project: string) {
  const { me } = useWorkspace();
  const { data: grants = [], isSuccess: known } = useAll("grants for rights", lake.projects.listGrants, { project });
  const holds = (privilege: Privilege, schema = "") =>
    grants.some((it) => it.privilege === privilege && it.schema === schema && !it.table && actsAs(me, it.grantee));
  return {
    known,
    createsSchemas: holds(Privilege.CREATE_SCHEMA),
    shares: holds(Privilege.SHARE),
    createsIn: ({ name, owner, tables }: CatalogSchema) =>
      !tables.some(({ kind }) => kind === TableKind.MOUNTED) && (actsAs(me, owner) || holds(Privilege.WRITE, name)),
  };
}

/** Where the caller may write. Like `useRights`, it is only for choosing buttons. */
export function useWrites(project: string) {
  const { createsIn } = useRights(project);
  const schemas = useCatalog(project).data ?? [];
  const inSchema = (name: string) => schemas.some((schema) => schema.name === name && createsIn(schema));
  return {
    anywhere: schemas.some(createsIn),
    inSchema,
    /** For a table that isn't there yet, whether the caller may make it. */
    onTable: (schema: string, table: string) =>
      schemas.find(({ name }) => name === schema)?.tables.find(({ name }) => name === table)?.writable ??
      inSchema(schema),
  };
}
