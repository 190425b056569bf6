/** Lists the tables that a caller may read with no policy applied, including those a source will create. Pure. */
import type { TableAccess } from "@lakehouse/proto/internal";
import { mayWrite, owns } from "../../core/governance/access.ts";
import { readsWhole } from "../../core/governance/effective-policy.ts";
import { targetKey } from "../../core/governance/names.ts";
import type { Fields } from "../../core/service/commands.ts";
import type { ProjectCaller } from "../../core/service/index.ts";
import { sourcesIn } from "../loading/source-state.ts";

export function tableAccess({ context, caller }: ProjectCaller): Fields<TableAccess>[] {
  const { project, shape } = context;
  const sources = [...sourcesIn(project).values()].map(({ definition }) => definition);
  return [...project.schemas.values()].flatMap((schema) => {
    const planned = sources.filter((source) => source.schema === schema.name).map(({ table }) => table);
    return [...new Set([...(shape.schemas.get(schema.name)?.relations.keys() ?? []), ...planned])]
      .filter((table) => readsWhole(caller, project, schema, table))
      .map((table) => ({
        target: targetKey(schema, table),
        schema: schema.name,
        table,
        writable: mayWrite(caller, schema, table),
        owned: owns(caller, schema),
      }));
  });
}

export function writesSomeSchema({ context, caller }: ProjectCaller): boolean {
  return context.project.schemas.values().some((schema) => mayWrite(caller, schema));
}
