/** Catalog holds materialized views, and maintenance builds them. */

import { BuildingService } from "@lakehouse/proto/internal";
import { MaterializedViewService } from "@lakehouse/proto/v1";
import { type Call, type Channel, createClient, type Implementation, implementPart } from "@lakehouse/rpc";
import { doubt, forward } from "./forward.ts";

export function materializedViews({
  catalog,
  maintenance,
}: Record<"catalog" | "maintenance", Channel>): Implementation {
  const passedOn = forward(MaterializedViewService, catalog, {
    methods: ["refreshMaterializedView"],
    channel: maintenance,
  });
  const definitions = createClient(MaterializedViewService, catalog);
  const building = createClient(BuildingService, maintenance);

  /** Catalog has noted that the view needs this, so it is built even if this call is lost. */
  async function build({ project, schema, name }: Record<"project" | "schema" | "name", string>, call: Call) {
    return (await building.startBuild({ project, schema, name }, call).catch(doubt)).job;
  }

  return implementPart(MaterializedViewService, {
    ...passedOn.handlers,
    async createMaterializedView(request, call) {
      const { view, warnings } = await definitions.createMaterializedView(request, call).catch(doubt);
      return { view, warnings, job: await build(request, call) };
    },
    async deleteMaterializedView(request, call) {
      await definitions.deleteMaterializedView(request, call).catch(doubt);
      // Maintenance also looks for such refreshes by itself, so the view is removed whether or not this call arrives.
      await building.stopRemoved({}, call).catch(() => {});
    },
    async updateMaterializedView(request, call) {
      const { view, warnings } = await definitions.updateMaterializedView(request, call).catch(doubt);
      return { view, warnings, job: request.sql === undefined ? undefined : await build(request, call) };
    },
  });
}
