/** Reads a folder's files with their Hive partitions, whose values come from the folders' names alone. */
import { quoteName, quoteText, quoteValue } from "@lakehouse/sql";
import type { Folder } from "./files.ts";
import { opaque } from "./scan.ts";

/** No partition's name has a slash. */
const pathColumn = "/path";

/** `partitions` has the values of each, nulls left out. */
export function readerOf(partitions: Map<string, Set<string>>): Folder["read"] {
  const names = [...partitions.keys()];
  // DuckDB takes the word for a null in any case, even as the surname Null.
  const worded = names.filter((name) =>
    partitions
      .get(name)
      ?.values()
      .some((value) => /^null$/i.test(value)),
  );

  function exact(name: string): string {
    // DuckDB would take the bounds of a file's own column for those of the partition.
    const value = opaque(quoteName(name));
    if (!worded.includes(name)) return value;
    const word = `left(split_part(${quoteName(pathColumn)}, ${quoteText(`/${name}=`)}, 2), 4)`;
    return `coalesce(${value}, CASE WHEN ${word} NOT IN ('NULL', '__HI') THEN ${word} END)`;
  }

  return (reader, urls, options, columns, held = []) => {
    const call = `${reader}(${quoteValue(urls)}, ${options}, hive_partitioning = ${names.length > 0}`;
    if (names.length === 0) return `${call})`;
    const types = names.map((name) => [name, columns?.find((each) => each.name === name)?.type ?? "VARCHAR"]);
    const typed = `${call}, hive_types = ${quoteValue(Object.fromEntries(types))}`;
    const mended = [...new Set([...worded, ...held])].map((name) => `${exact(name)} AS ${quoteName(name)}`);
    if (mended.length === 0) return `${typed})`;
    return `(SELECT * EXCLUDE (${quoteName(pathColumn)}) REPLACE (${mended.join(", ")})
      FROM ${typed}, filename = ${quoteText(pathColumn)}))`;
  };
}
