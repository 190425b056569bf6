/** Reads JSON files, with each value as JSON. Records are taken as text, since parsing one rounds its numbers. */

import { survivesDouble } from "@lakehouse/inference";
import { remoteFailed } from "@lakehouse/remotes";
import { type Column, foldName, quoteName, quoteText } from "@lakehouse/sql";
import { failWith } from "./failures.ts";
import { type Files, type Folder, isPartition, unionOf } from "./files.ts";
import type { Remote } from "./remote.ts";
import { groupByLayout } from "./text-files.ts";

const token = String.raw`(?s)"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*|.[^"\d-]*`;

/** The record, with quotes around each number that parsing would round. Whole numbers are parsed exactly. */
const exactRecord = String.raw`CASE WHEN regexp_matches(json, '[:,\[]\s*-?([\d.]{16}|[\d.]+[eE][+-]?\d{3})')
  THEN array_to_string(list_transform(regexp_extract_all(json, ${quoteText(token)}), lambda part:
    CASE WHEN NOT regexp_matches(part, '^-?\d+[.eE]') THEN part WHEN ${survivesDouble("part")} THEN part
    ELSE '"' || part || '"' END), '')
  ELSE CAST(json AS VARCHAR) END`;

const checkedKeys = `CASE WHEN json_type(json) <> 'OBJECT' THEN ${failWith("notObject")}
  WHEN list_unique(json_keys(json)) < len(json_keys(json)) THEN ${failWith("repeatedKey")} ELSE json_keys(json) END`;

/** DuckDB's own guess takes a list after a byte-order mark for one value. */
function layoutOf(head: string, whole: boolean): string | undefined {
  if (whole && !head.trim()) return undefined;
  return head.trimStart().startsWith("[") ? "array" : "auto";
}

export async function jsonFiles(remote: Remote, folder: Folder): Promise<Files> {
  const groups = await groupByLayout(remote, folder, { layoutOf });
  const records = (columns?: Column[]): string =>
    unionOf(
      groups.map(
        ({ layout, compression, urls }) =>
          `FROM ${folder.read("read_json_objects", urls, `format = '${layout}', compression = '${compression}'`, columns)}`,
      ),
    );

  return {
    async stored(engine, signal) {
      const lists = `SELECT ${checkedKeys} AS keys, row_number() OVER () AS line FROM ${records()}`;
      const keys = `SELECT unnest(keys) AS key, line, generate_subscripts(keys, 1) AS place FROM (${lists})`;
      const rows = await engine.query(`SELECT key FROM (${keys}) GROUP BY key ORDER BY min((line, place))`, {}, signal);
      const names = rows.map(([name]) => String(name));
      if (names.some((name) => !name || name.includes("\0")))
        throw remoteFailed("A JSON record has a key that is empty or holds a NUL, which no column's name can.");
      if (new Set(names.map(foldName)).size < names.length)
        throw remoteFailed("Its JSON records have keys that differ only in case, which columns' names can't.");
      return names.map((name) => ({ name, type: "JSON" }));
    },
    async from(_, columns) {
      const names = columns.map(({ name }) => name).filter((name) => !isPartition(folder, name));
      const shape = JSON.stringify(Object.fromEntries(names.map((name) => [name, "JSON"])));
      const partitions = folder.partitions.map((name) => `, ${quoteName(name)}`).join("");
      return `(SELECT unnest(json_transform(${exactRecord}, ${quoteText(shape)}))${partitions}
        FROM ${records(columns)} WHERE len(${checkedKeys}) >= 0)`;
    },
  };
}
