/** The rows of `pg_catalog` for constraints. Postgres's clients expect each key to have an index of its name. Pure. */
import { foldName, isKey, type Key, nameList, printCondition } from "@lakehouse/sql";
import type { Row } from "./built-table.ts";
import { type Listed, referencedKey } from "./constraints.ts";
import { fullName, type Occupied } from "./resolve.ts";
import { columnsOf } from "./view-definition.ts";

type Table = Occupied & { oid: number; schemaOid: number | undefined; owner: string };

export type Numbered = Listed<Table> & { oid: number; indexOid: number };

export const btreeOid = 403;

const actionCodes: Record<string, string> = { RESTRICT: "r", CASCADE: "c", "SET NULL": "n", "SET DEFAULT": "d" };

export function numbered(constraints: Listed<Table>[], number: (name: string) => number): Numbered[] {
  return constraints.map((constraint) => {
    const name = `${fullName(constraint.table)} ${constraint.name}`;
    return { ...constraint, oid: number(name), indexOid: isKey(constraint) ? number(`${name} index`) : 0 };
  });
}

export function constraintRows(all: Numbered[], tables: Table[]): Row[] {
  const byName = new Map(tables.map((table) => [fullName(table), table]));
  return all.map((constraint): Row => {
    const { oid, name, kind, table, indexOid, columns } = constraint;
    const row = {
      oid,
      conname: name,
      connamespace: table.schemaOid,
      contype: kind.charAt(0),
      convalidated: kind !== "foreign key",
      conrelid: table.oid,
      conindid: indexOid,
      conislocal: true,
      connoinherit: kind !== "check",
      confupdtype: " ",
      confdeltype: " ",
      confmatchtype: " ",
      conkey: positions(table, columns),
    };
    if (constraint.kind === "check") return { ...row, conbin: printCondition(constraint) };
    if (constraint.kind !== "foreign key") return row;
    const { references, onUpdate = "", onDelete = "" } = constraint;
    const other = byName.get(`${references.schema}.${references.table}`);
    return {
      ...row,
      conindid: referencedKey(all, constraint)?.indexOid,
      confrelid: other?.oid,
      confkey: other && positions(other, references.columns),
      confupdtype: actionCodes[onUpdate] ?? "a",
      confdeltype: actionCodes[onDelete] ?? "a",
      confmatchtype: "s",
    };
  });
}

export function keysAmong(all: Numbered[]): (Numbered & Key)[] {
  return all.filter((each): each is Numbered & Key => isKey(each));
}

export function indexRow(key: Numbered & Key): Row {
  const { indexOid, table, columns } = key;
  return {
    indexrelid: indexOid,
    indrelid: table.oid,
    indnatts: columns.length,
    indnkeyatts: columns.length,
    indisunique: true,
    indnullsnotdistinct: key.nullsNotDistinct,
    indisprimary: key.kind === "primary key",
    indimmediate: true,
    indisvalid: true,
    indisready: true,
    indislive: true,
    indkey: positions(table, columns),
    indcollation: columns.map(() => 0),
    indclass: columns.map(() => 0),
    indoption: columns.map(() => 0),
  };
}

/** The whole definition, and then each column's. */
export function indexParts(key: Numbered & Key): string[] {
  return [indexDefinition(key), ...key.columns.map((column) => nameList([column]))];
}

export function indexDefinition({ name, table, columns, nullsNotDistinct }: Numbered & Key): string {
  const head = `CREATE UNIQUE INDEX ${nameList([name])} ON ${fullName(table)}`;
  return `${head} USING btree (${nameList(columns)})${nullsNotDistinct ? " NULLS NOT DISTINCT" : ""}`;
}

function positions({ relation }: Table, names: string[]): number[] {
  const all = columnsOf(relation).map(({ name }) => foldName(name));
  return names.map((name) => all.indexOf(foldName(name)) + 1);
}
