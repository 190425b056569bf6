import { type UpgradedTable, UpgradeService } from "@lakehouse/proto/v1";
import { pageByKey } from "@lakehouse/rpc";
import { oversees, owns } from "../../core/governance/access.ts";
import type { Fields } from "../../core/service/commands.ts";
import { inProject, serve } from "../../core/service/index.ts";

export const upgradeApi = serve(UpgradeService, { callers: ["gateway"] }, (catalog) => ({
  async listUpgradedTables(request, call) {
    const { context, caller } = await inProject(catalog, call, request.project);
    const schemas = [...context.project.schemas.values()].filter((schema) => oversees(caller) || owns(caller, schema));
    const tables = await catalog.database.query<Fields<UpgradedTable>>(
      `SELECT name AS schema, table_name AS table, masked_columns AS "maskedColumns", filtered, held, traced
       FROM catalog.upgraded_tables JOIN catalog.schemas ON id = schema_id WHERE id = ANY($1)`,
      [schemas.map(({ id }) => id)],
    );
    const { items, nextPageToken } = pageByKey(request, tables, ({ schema, table }) => `${schema}.${table}`);
    return { tables: items, nextPageToken };
  },
}));
