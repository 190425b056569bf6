/** Crawls, mounts, imports and publishes, on this service's engines and with the caller's own token. The rest is catalog's. */

import { buffer } from "node:stream/consumers";
import { fromBinary } from "@bufbuild/protobuf";
import type { MountWork } from "@lakehouse/proto/internal";
import { CrawlRemoteResponseSchema, MountService } from "@lakehouse/proto/v1";
import { overlaps, parseLocation } from "@lakehouse/remotes";
import { type Call, createClient, type Handlers, implementPart } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { exportPlace } from "../audit-export.ts";
import type { Feature, Maintenance } from "../maintenance.ts";

type Asked = Partial<Pick<MountWork, "schema" | "remote" | "namespace" | "csv">>;

export function mountsFeature(maintenance: Maintenance): Feature {
  return { implementations: [implementPart(MountService, mountHandlers(maintenance), { callers: ["gateway"] })] };
}

function mountHandlers(maintenance: Maintenance): Partial<Handlers<typeof MountService>> {
  const { catalog, driver, settings } = maintenance;
  const remotes = createClient(MountService, catalog);

  async function crawl(project: string, value: Asked, call: Call) {
    if (Object.entries(value).some(([field, name]) => field !== "namespace" && !name))
      throw new LakehouseError("INVALID_REQUEST", "Name the remote, and the schema to mount it as.");
    const { data } = await driver.run({ project, work: { case: "mount", value } }, call);
    return fromBinary(CrawlRemoteResponseSchema, await buffer(data));
  }

  async function mount(project: string, asked: Asked, call: Call) {
    const found = await crawl(project, asked, call);
    const { warnings } = await driver.run({ project, work: { case: "mount", value: { ...asked, found } } }, call);
    return { datasets: found.datasets, warnings };
  }

  return {
    setRemote(request, call) {
      // Catalog checks the projects' buckets, but doesn't know the lake's. The executor checks again on each read.
      const lakeBucket = settings.LAKEHOUSE_STORAGE_DIR ? undefined : settings.LAKE_BUCKET;
      const location = parseLocation(request.storage?.location ?? "", (bucket) => bucket === lakeBucket);
      const audit = exportPlace(maintenance);
      if ([settings.LAKEHOUSE_BACKUP_LOCATION, audit.root.url(audit.prefix)].some((url) => overlaps(location, url)))
        throw new LakehouseError("PERMISSION_DENIED", "A remote can't reach the lake's backups, or its audit export.");
      return remotes.setRemote(request, call);
    },
    crawlRemote: ({ project, name, namespace }, call) => crawl(project, { remote: name, namespace }, call),
    createMount: ({ project, schema, remote, namespace }, call) => mount(project, { schema, remote, namespace }, call),
    refreshMount: ({ project, schema, csv, dryRun }, call) =>
      dryRun
        ? crawl(project, { schema, csv }, call).then(({ datasets }) => ({ datasets }))
        : mount(project, { schema, csv }, call),
    async publishIceberg(value, call) {
      const request = { project: value.project, work: { case: "publishIceberg", value } } as const;
      const { statementId, outcome } = await driver.run(request, call);
      return { statementId, rowCount: outcome.rowCount, snapshotId: outcome.snapshotId };
    },
    async importDataset(value, call) {
      const request = { project: value.project, work: { case: "importDataset", value } } as const;
      const { statementId, outcome, warnings } = await driver.run(request, call);
      return { statementId, rowCount: outcome.rowCount, warnings };
    },
  };
}
