/** Writes the clause of an ALTER TABLE, or nothing where the table is already so. */

import type { TableShape } from "@lakehouse/ducklake/shape";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Alteration } from "@lakehouse/sql/alteration";
import { bucketsOf } from "@lakehouse/sql/partitioning";
import { foldName, quoteName } from "@lakehouse/sql/quote";
import { widens } from "@lakehouse/sql/stored-types";
import { parseType } from "@lakehouse/sql/types";
import { checkColumnName, columnSql, findColumn, resolveColumn, resolveDefault, resolveType } from "./columns.ts";
import type { Request } from "./decision.ts";

export async function alterationSql(
  request: Request,
  table: TableShape,
  alteration: Exclude<Alteration, { kind: "setPartitioning" }>,
): Promise<string | undefined> {
  const has = ([name = "", ...fields]: string[]): boolean =>
    fields.length === 0 && table.columns.some((each) => foldName(each.name) === foldName(name));
  switch (alteration.kind) {
    case "addColumn": {
      const { path } = alteration.column;
      if (alteration.existingOk && has(path)) return undefined;
      const parents = path.slice(0, -1).map((name) => `${quoteName(name)}.`);
      return `ADD COLUMN ${parents.join("")}${columnSql(await resolveColumn(request, alteration.column))}`;
    }
    case "dropColumn":
      if (alteration.missingOk && alteration.path.length === 1 && !has(alteration.path)) return undefined;
      findColumn(table, alteration.path[0] ?? "");
      return `DROP COLUMN ${quoteName(...alteration.path)}`;
    case "renameColumn":
      findColumn(table, alteration.path[0] ?? "");
      return `RENAME COLUMN ${quoteName(...alteration.path)} TO ${quoteName(checkColumnName(alteration.newName))}`;
    case "setType": {
      const column = findColumn(table, alteration.column);
      const type = await resolveType(request, column.name, alteration.type);
      if (type === column.type) return undefined;
      // Only signed integers hash alike. Look-ups would search other buckets than those that hold the rows.
      const bucketed = table.partitionKeys.some((key) => key.column === column.name && bucketsOf(key));
      if (bucketed && !/^(SMALLINT|INTEGER|BIGINT)$/.test(type)) {
        throw new LakehouseError(
          "UNSUPPORTED_TYPE",
          `Column "${column.name}" is bucketed, so it can't become ${type}.`,
          {
            hint: "End the partitioning first.",
          },
        );
      }
      if (widens(parseType(column.type), parseType(type))) return `ALTER COLUMN ${quoteName(column.name)} TYPE ${type}`;
      throw new LakehouseError(
        "UNSUPPORTED_TYPE",
        `Column "${column.name}" can't go from ${column.type} to ${type} in place.`,
        {
          hint: "Integers and decimals can be widened. For any other change, use CREATE OR REPLACE TABLE … AS SELECT.",
        },
      );
    }
    case "setDefault": {
      const column = findColumn(table, alteration.column);
      const value = alteration.default && (await resolveDefault(request, column.type, alteration.default));
      return `ALTER COLUMN ${quoteName(column.name)} ${value ? `SET DEFAULT ${value}` : "DROP DEFAULT"}`;
    }
    case "setNotNull": {
      const column = findColumn(table, alteration.column);
      if (column.nullable !== alteration.notNull) return undefined;
      return `ALTER COLUMN ${quoteName(column.name)} ${alteration.notNull ? "SET" : "DROP"} NOT NULL`;
    }
  }
}
