/** Decides COPY FROM STDIN. It is an INSERT in all but where its rows come from, so it meets the same rules. */
import { copiedRowsKey, stagedFileRows } from "@lakehouse/plans";
import type { CopyIn, SqlWork } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName, parseType, quoteName } from "@lakehouse/sql";
import { castFromText, zoneNamed } from "@lakehouse/sql/dialect";
import { carrierOf } from "@lakehouse/sql/postgres";
import { requireWritingToken } from "../governance/access.ts";
import { declaredTypes } from "../guard/declared-types.ts";
import { type Classified, type Decision, decideSql, requestOf } from "./decide.ts";
import { type Asker, change } from "./decision.ts";
import { engineName, existingTarget, refuseIfMaterialized, type TablePlace } from "./targets.ts";

const namesOf = ({ columns }: CopyIn): string => columns.map(({ name }) => quoteName(name)).join(", ");

/** The statement that is decided in the COPY's place. */
export function insertFor(copy: CopyIn): string {
  return `INSERT INTO ${quoteName(...copy.table)} (${namesOf(copy)}) SELECT ${copy.columns.map(() => "NULL")}`;
}

export function copyTarget(asker: Asker, work: SqlWork, copy: CopyIn): TablePlace {
  requireWritingToken(asker.caller);
  const place = existingTarget(requestOf(asker, work), copy.table, "table", "rows");
  refuseIfMaterialized(asker, place);
  return place;
}

export async function decideCopy(asker: Asker, work: SqlWork, copy: CopyIn, insert: Classified): Promise<Decision> {
  const decision = await decideSql(asker, work, insert);
  const place = copyTarget(asker, work, copy);
  const { columns } = place.relation;
  const declared = declaredTypes(place.relation);
  const locale = { timeZone: zoneNamed(work.timeZone || "UTC") };
  const given = new Map(
    copy.columns.map((staged, index) => {
      const column = columns.find(({ name }) => foldName(name) === foldName(staged.name));
      if (!column) throw new LakehouseError("CONFLICT", `The column "${staged.name}" went while the rows were coming.`);
      // A binary value is staged with the type that carries its column, unless that has changed since.
      const isTyped = staged.stagedType !== "text" && staged.stagedType === carrierOf(parseType(column.type)).name;
      if (isTyped) return [column, `CAST(c${index} AS ${column.type})`];
      return [
        column,
        castFromText(`CAST(c${index} AS VARCHAR)`, column.type, locale, declared.get(foldName(column.name))),
      ];
    }),
  );
  const rows = `SELECT ${[...given.values()].join(", ")} FROM ${stagedFileRows}`;
  return {
    ...decision,
    steps: [change(`INSERT INTO ${engineName(asker, place)} (${namesOf(copy)}) ${rows}`)],
    stagedKey: copiedRowsKey(copy.stagingId),
    copiedValues: columns.map((column) => ({
      column: column.name,
      sql: given.get(column) ?? `CAST(${column.default ?? "NULL"} AS ${column.type})`,
      nullable: column.nullable,
    })),
  };
}
