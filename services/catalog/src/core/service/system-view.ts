/** How the core and its features offer their records as views in `information_schema`. */
import type { Column, TimeBounds } from "@lakehouse/sql";
import type { Catalog } from "./catalog.ts";
import type { ProjectCaller } from "./requests.ts";

export interface SystemView {
  name: string;
  /** Each one's type in DuckDB, by its name. */
  columns: Record<string, string>;
  /** The column by which a statement's filters narrow the rows before they are fetched. Its rows must be a query. */
  timeColumn?: string;
  /** Only those that the API would show the caller. They may include some outside the period. */
  rows(asking: ProjectCaller, catalog: Catalog, period: TimeBounds): SystemRows | Promise<SystemRows>;
}

/** The rows themselves, or for many a query of the control database that gives them. */
export type SystemRows = object[] | string;

export const textColumns = (names: string): Record<string, string> =>
  Object.fromEntries(names.split(" ").map((name) => [name, "VARCHAR"]));

export function systemViews({ features }: Catalog): SystemView[] {
  return features.flatMap(({ views = [] }) => views);
}

export function systemColumns(catalog: Catalog, view: string): Column[] | undefined {
  const found = systemViews(catalog).find(({ name }) => name === view);
  return found && Object.entries(found.columns).map(([name, type]) => ({ name, type }));
}

/** Lists the others, which `information_schema.tables` leaves out so that tools don't take them for the lake's. */
export const systemViewsView: SystemView = {
  name: "system_views",
  columns: textColumns("view_name time_column"),
  rows: (_, catalog) =>
    systemViews(catalog).map(({ name, timeColumn }) => ({ view_name: name, time_column: timeColumn })),
};
