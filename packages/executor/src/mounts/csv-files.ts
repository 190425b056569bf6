/** Reads CSV files as text. The engine is told each one's layout, and guesses nothing. */
import { type CsvLayout, type CsvOptions, checkCsvTail, columnNames, csvLayout } from "@lakehouse/remotes";
import { type Column, foldName, quoteName, quoteText, quoteValue } from "@lakehouse/sql";
import { type Files, type Folder, isPartition, unionOf } from "./files.ts";
import type { Remote } from "./remote.ts";
import { type Group, groupByLayout } from "./text-files.ts";

const quotings = {
  doubled: `quote = '"', escape = '"'`,
  backslash: `quote = '"', escape = '\\'`,
  none: "quote = '', escape = ''",
};

export async function csvFiles(remote: Remote, folder: Folder, options: CsvOptions = {}): Promise<Files> {
  const groups = await groupByLayout(remote, folder, {
    layoutOf: (head, whole) => csvLayout(head, whole, options),
    checkTail: options.keepFooter ? undefined : checkCsvTail,
  });
  const names = groups.flatMap(({ layout }) => columnNames(layout.headers));
  const stored = [...Map.groupBy(names, foldName).values()].map(([name = ""]) => ({ name, type: "VARCHAR" }));

  function select({ layout, compression, urls }: Group<CsvLayout>, columns: Column[]): string {
    const { delimiter, quoting, spaced, headers, skip } = layout;
    // These names can't clash with a partition's, which never has a slash.
    const fields = headers.map((_, index) => `/${index}`);
    const cells = fields.map((field) => (spaced ? `nullif(trim(${quoteName(field)}, ' '), '')` : quoteName(field)));
    const named = columnNames(headers).flatMap((name, index) =>
      isPartition(folder, name) ? [] : `${cells[index]} AS ${quoteName(name)}`,
    );
    const isHeader = cells.map((cell, index) => `coalesce(${cell}, '') = ${quoteText(headers[index] ?? "")}`);
    // A row of spaces has too few values, unless the file has one column.
    const isSkipped = delimiter ? isHeader.join(" AND ") : `trim(${cells[0]}) = ''`;
    // A file of one column is given a delimiter that text doesn't hold.
    const dialect = `auto_detect = false, header = false, skip = ${skip},
      delim = ${quoteText(delimiter || "\x1f")}, ${quotings[quoting]}, compression = '${compression}',
      columns = ${quoteValue(Object.fromEntries(fields.map((field) => [field, "VARCHAR"])))}`;
    return `SELECT ${[...named, ...folder.partitions.map((name) => quoteName(name))].join(", ")}
      FROM ${folder.read("read_csv", urls, dialect, columns)}
      WHERE coalesce(${cells.join(", ")}) IS NOT NULL AND NOT (${isSkipped})`;
  }

  return {
    delimiters: groups.map(({ layout }) => layout.delimiter),
    stored: async () => stored,
    from: async (_, columns) => unionOf(groups.map((group) => select(group, columns))),
  };
}
