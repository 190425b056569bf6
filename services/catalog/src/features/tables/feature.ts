/** Describes tables, their sizes and their lineage. */

import type { Feature } from "../../core/service/index.ts";
import { tableApi } from "./handlers.ts";
import { columnLineageView, tableStorageView } from "./views.ts";

export const tables: Feature = {
  serves: [tableApi],
  views: [tableStorageView, columnLineageView],
};
