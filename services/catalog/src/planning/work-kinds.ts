/** Every kind of work for which there is a plan. */

import type { PlanStatementRequest } from "@lakehouse/proto/lakehouse/internal/v1/planning_pb";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { rewriteWork } from "../arranging/rewrite-work.ts";
import type { Catalog } from "../catalog.ts";
import { erasureWork } from "../erasure/work.ts";
import { loadWork } from "../loading/load-work.ts";
import { refreshWork } from "../materialized/refresh-work.ts";
import { importWork } from "../mounts/import-work.ts";
import { mountWork } from "../mounts/mount-work.ts";
import { icebergWork } from "../mounts/publish-work.ts";
import { publishWork } from "../publishing/publish-work.ts";
import { restoreWork } from "../recovery/restore-work.ts";
import { exportWork } from "../sharing/export-work.ts";
import { sparkWork } from "../spark/spark-work.ts";
import { upkeepWork } from "../upkeep/upkeep-work.ts";
import { sqlWork } from "./sql-work.ts";
import type { Work } from "./work.ts";

export function workOf(catalog: Catalog, request: PlanStatementRequest): Work {
  const { work } = request;
  switch (work.case) {
    case "sql":
      return (["", "duckdb"].includes(work.value.engine) ? sqlWork : sparkWork)(work.value, request, catalog);
    case "load":
      return loadWork(work.value, request, catalog);
    case "mount":
      return mountWork(work.value, request, catalog);
    case "publishIceberg":
      return icebergWork(work.value, request, catalog);
    case "importDataset":
      return importWork(work.value, request, catalog);
    case "rewrite":
      return rewriteWork(work.value, request, catalog);
    case "refresh":
      return refreshWork(work.value, request, catalog);
    case "upkeep":
      return upkeepWork(work.value, request, catalog);
    case "restore":
      return restoreWork(work.value, request, catalog);
    case "export":
      return exportWork(work.value, request, catalog);
    case "publish":
      return publishWork(work.value, request, catalog);
    case "erasure":
      return erasureWork(work.value, request, catalog);
    case undefined:
      throw new LakehouseError("INVALID_REQUEST", "The request names no work.");
  }
}
