/** Answers what maintenance asks, besides plans. */

import { UpkeepService } from "@lakehouse/proto/internal";
import { servePart } from "../../core/service/index.ts";
import { markDamage } from "./damage.ts";
import { listKeptTables } from "./kept-tables.ts";
import { expireVersions } from "./version-log.ts";

export const upkeepApi = servePart(UpkeepService, { callers: ["maintenance"] }, (catalog) => ({
  async listKeptProjects() {
    const { projects } = await catalog.store.current();
    return { projects: [...projects.values()].map(({ name, bucket }) => ({ name, bucket })) };
  },
  listKeptTables: ({ project, target }) => listKeptTables(catalog, project, target),
  expireVersions: async ({ project }) => ({ count: await expireVersions(catalog, project) }),
  markDamage: ({ project, tables }) => markDamage(catalog, project, tables),
}));
