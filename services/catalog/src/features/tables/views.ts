/** Tables' sizes and lineage as system views. */
import { fullName, readable } from "../../core/guard/resolve.ts";
import { type SystemView, textColumns } from "../../core/service/index.ts";
import { dependentLinks, sourceLinks } from "./links.ts";
import { sizesOf } from "./sizes.ts";

export const tableStorageView: SystemView = {
  name: "table_storage",
  columns: { ...textColumns("table_schema table_name"), row_count: "BIGINT", size_bytes: "BIGINT" },
  async rows(asking) {
    const tables = readable(asking.context, asking.caller).filter(({ relation }) => relation.kind === "table");
    return (await sizesOf(asking, tables)).map(({ place, size }) => ({
      table_schema: place.schema.name,
      table_name: place.name,
      row_count: size?.rows,
      size_bytes: size?.bytes,
    }));
  },
};

type End = [table: string, column: string];

/** A schema's name holds no dot. */
const partsOf = ([name, column]: End) => [
  name.split(".", 1)[0],
  name.slice(name.indexOf(".") + 1),
  column || undefined,
];

function rowOf(source: End, target: End, { kind, direct }: { kind: string; direct: boolean }) {
  const [source_schema, source_table, source_column] = partsOf(source);
  const [table_schema, table_name, column_name] = partsOf(target);
  return { source_schema, source_table, source_column, table_schema, table_name, column_name, kind, direct };
}

export const columnLineageView: SystemView = {
  name: "column_lineage",
  columns: {
    ...textColumns("source_schema source_table source_column table_schema table_name column_name kind"),
    direct: "BOOLEAN",
  },
  rows(asking) {
    const rows = readable(asking.context, asking.caller).flatMap((place) => [
      ...sourceLinks(asking, place).map((link) =>
        rowOf([link.otherTable, link.otherColumn], [fullName(place), link.column], link),
      ),
      ...dependentLinks(asking, place).map((link) =>
        rowOf([fullName(place), link.column], [link.otherTable, link.otherColumn], link),
      ),
    ]);
    // A link between two tables that the caller may read is found from both.
    return [...new Map(rows.map((row) => [JSON.stringify(row), row])).values()];
  },
};
