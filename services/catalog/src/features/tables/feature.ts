/** Describes tables, their sizes and their lineage. */

import { TableService } from "@lakehouse/proto/lakehouse/v1/tables_pb";
import { implement } from "@lakehouse/rpc";
import type { Feature } from "../../core/service/feature.ts";
import { tableHandlers } from "./handlers.ts";

export const tables: Feature = {
  serves: (catalog) => [implement(TableService, tableHandlers(catalog), { callers: ["gateway"] })],
};
