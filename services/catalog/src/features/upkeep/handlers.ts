/** Answers what maintenance asks, besides plans. */

import type { UpkeepService } from "@lakehouse/proto/lakehouse/internal/v1/upkeep_pb";
import type { Handlers } from "@lakehouse/rpc";
import type { Catalog } from "../../core/service/catalog.ts";
import { markDamage } from "./damage.ts";
import { holdHandlers } from "./holds.ts";
import { listKeptTables } from "./kept-tables.ts";
import { expireVersions } from "./version-log.ts";

export function upkeepHandlers(catalog: Catalog): Handlers<typeof UpkeepService> {
  return {
    async listKeptProjects() {
      const { projects } = await catalog.store.current();
      return { projects: [...projects.values()].map(({ name, bucket }) => ({ name, bucket })) };
    },
    listKeptTables: ({ project, target }) => listKeptTables(catalog, project, target),
    expireVersions: async ({ project }) => ({ count: await expireVersions(catalog, project) }),
    markDamage: ({ project, tables }) => markDamage(catalog, project, tables).then(() => ({})),
    ...holdHandlers(catalog),
  };
}
