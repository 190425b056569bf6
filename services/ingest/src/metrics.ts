import { queryGauge } from "@lakehouse/database";
import { counter } from "@lakehouse/runtime";

export const loadsEnded = counter("lakehouse_loads_total", "Drops and imports, by how they ended.", ["state"]);
export const rowsLoaded = counter("lakehouse_loaded_rows_total", "Rows that they loaded.");

export const gauges = [
  queryGauge(
    "lakehouse_loads_waiting",
    "Drops that have landed and not yet ended.",
    "SELECT count(*) AS value FROM ingest.loads WHERE due_at IS NOT NULL",
  ),
  queryGauge(
    "lakehouse_load_age_seconds",
    "The age of the oldest of them.",
    "SELECT coalesce(extract(epoch FROM now() - min(landed_at)), 0) AS value FROM ingest.loads WHERE due_at IS NOT NULL",
  ),
];
