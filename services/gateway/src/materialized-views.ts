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

  /**
   * The change has committed, and catalog has noted that the view needs a build. So a failure here is only a warning:
   * an error would free the idempotency key of a change that was made.
   */
  async function build(
    { project, schema, name }: Record<"project" | "schema" | "name", string>,
    warnings: string[],
    call: Call,
  ) {
    return building.startBuild({ project, schema, name }, call).then(
      ({ job }) => ({ job, warnings }),
      () => ({ warnings: [...warnings, "Its build could not be started now. Maintenance will start it by itself."] }),
    );
  }

  return implementPart(MaterializedViewService, {
    ...passedOn.handlers,
    async createMaterializedView(request, call) {
      const { view, warnings } = await definitions.createMaterializedView(request, call).catch(doubt);
      return { view, ...(await build(request, warnings, call)) };
    },
    async deleteMaterializedView(request, call) {
      await definitions.deleteMaterializedView(request, call).catch(doubt);
      // Maintenance also looks for such refreshes by itself, so the view is removed whether or not this call arrives.
      await building.stopRemoved({}, call).catch(() => {});
    },
    async updateMaterializedView(request, call) {
      const { view, warnings } = await definitions.updateMaterializedView(request, call).catch(doubt);
      return request.sql === undefined ? { view, warnings } : { view, ...(await build(request, warnings, call)) };
    },
  });
}
