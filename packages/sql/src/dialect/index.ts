import { held } from "./casts.ts";
import { fromEngine, type Type, text } from "./types.ts";
import type { Locale } from "./values.ts";

export { declaredBy } from "./definitions.ts";
export { refusedNames, routineGroups } from "./routines/index.ts";
export type { Routine } from "./routines/routine.ts";
export { readArray } from "./runtime/arrays.ts";
export { engineZone, zoneNamed } from "./runtime/zones.ts";
export type { Parameter, TableColumn } from "./scope.ts";
export {
  type ColumnsSeen,
  fromPostgresDialect,
  requireUtc,
  type Surroundings,
  type Translation,
} from "./translation.ts";
export { fromEngine, modifierOf, type Type, typeCalled } from "./types.ts";
export { noConnection } from "./values.ts";

/** SQL that reads a text as Postgres would for a column of one of the engine's types, or of the one `declared`. */
export function castFromText(sql: string, engineType: string, locale: Locale, declared?: Type): string {
  // A varchar's length is left to its CHECK, whose failure names the line.
  const type = declared && declared.name !== "varchar" ? declared : fromEngine(engineType);
  return `CAST(${held({ sql, type: text }, type, locale, type.name === "bpchar" ? "assignment" : "explicit").sql} AS ${engineType})`;
}
