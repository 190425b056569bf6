/** Tells the services beside catalog who is calling them. */

import type { CallerService } from "@lakehouse/proto/lakehouse/internal/v1/callers_pb";
import type { Handlers } from "@lakehouse/rpc/server";
import { mayRead, mayWrite, oversees, owns } from "../../core/governance/access.ts";
import { effectivePolicyFor } from "../../core/governance/effective-policy.ts";
import { targetKey } from "../../core/governance/names.ts";
import type { Catalog } from "../../core/service/catalog.ts";
import { inProject } from "../../core/service/requests.ts";
import { sourcesIn } from "../loading/source-state.ts";

export function callerHandlers(catalog: Catalog): Handlers<typeof CallerService> {
  return {
    async describeCaller(request, call) {
      const { context, caller } = await inProject(catalog, call, request.project);
      const { project, shape } = context;
      const schemas = [...project.schemas.values()];
      const sources = [...sourcesIn(project).values()].map(({ definition }) => definition);
      const tables = schemas.flatMap((schema) => {
        const planned = sources.filter((source) => source.schema === schema.name).map(({ table }) => table);
        return [...new Set([...(shape.schemas.get(schema.name)?.relations.keys() ?? []), ...planned])]
          .filter((table) => mayRead(caller, schema, table) && !effectivePolicyFor(caller, project, schema, [table]))
          .map((table) => {
            const writable = mayWrite(caller, schema, table);
            return {
              target: targetKey(schema, table),
              schema: schema.name,
              table,
              writable,
              owned: owns(caller, schema),
            };
          });
      });
      return {
        project: { name: project.name, bucket: project.bucket },
        id: caller.id,
        name: caller.name,
        readOnly: caller.token.readOnly,
        writer: schemas.some((schema) => mayWrite(caller, schema)),
        tables,
        administrator: caller.administrator,
        overseer: oversees(caller),
      };
    },
  };
}
