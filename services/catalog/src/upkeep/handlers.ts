/** Answers what maintenance asks, besides plans. */
import type { UpkeepService } from "@lakehouse/proto/lakehouse/internal/v1/upkeep_pb";
import type { Handlers } from "@lakehouse/rpc/server";
import type { Catalog } from "../catalog.ts";
import { listKeptTables } from "./kept-tables.ts";

export function upkeepHandlers(catalog: Catalog): Handlers<typeof UpkeepService> {
  return {
    async listKeptProjects() {
      const { projects } = await catalog.store.current();
      return { projects: [...projects.values()].map(({ name, bucket }) => ({ name, bucket })) };
    },
    listKeptTables: ({ project, target }) => listKeptTables(catalog, project, target),
  };
}
