/** When ingest names a source instead of giving a token, the source's definition sets the principal and target. */

import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { LoadWork } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { denied } from "../../core/governance/access.ts";
import { isUuid } from "../../core/governance/names.ts";
import { impersonateById } from "../../core/identity/impersonation.ts";
import type { Catalog } from "../../core/service/index.ts";
import { sourcesIn } from "./source-state.ts";

type Asked = Pick<LoadWork, "source" | "schema" | "table" | "mode"> & Partial<Pick<LoadWork, "loadId" | "retract">>;

/** The catalog to plan a load with: for a source's load, one that authenticates the source. */
export function actingFor(catalog: Catalog, project: string, load: Asked | undefined): Catalog {
  if (!load?.source) return catalog;
  return {
    ...catalog,
    async authenticate(_, call) {
      if (call.service !== "ingest" || load.retract || (load.loadId !== undefined && !isUuid(load.loadId)))
        throw denied("Only ingest may name a source, and only for one of its loads.");
      // If the planner's governance is older than this, inserting its audit record fails, and it plans again.
      const governance = await catalog.store.current();
      const rules = governance.projects.get(project);
      const source = rules && sourcesIn(rules).get(load.source);
      if (!source) throw new LakehouseError("NOT_FOUND", `There is no source "${load.source}" any more.`);
      const aim = ({ schema, table, mode }: Omit<Asked, "source">) => [schema, table, mode];
      if (!isDeepStrictEqual(aim(load), aim(source.definition)))
        throw new LakehouseError("CONFLICT", "The source changed while its drop was being read.");
      const bearer = impersonateById(governance, source.principalId);
      if (bearer) return bearer;
      throw denied(`The principal of the source "${load.source}" is disabled.`, "Hand it over, or set it again.");
    },
  };
}

/** The key depends only on the load's id, so a retry has the same key even if the source has changed. */
export function idempotencyOfLoad(loadId: string): { key: string; fingerprint: string } {
  const key = createHash("sha256").update(`load ${loadId}`).digest("hex");
  return { key, fingerprint: key };
}
