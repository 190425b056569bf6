/** How a macro is stored: as a view that no table's name can clash with, so it commits and is backed up like one. Pure. */
import { macroSuffix, type ViewShape } from "@lakehouse/ducklake";
import type { Macro, ParameterUse } from "@lakehouse/sql";
import type { SchemaRules } from "../governance/state.ts";
import type { ProjectContext } from "./context.ts";
import type { Place } from "./resolve.ts";
import { definitionOf, storedViewSql } from "./view-definition.ts";

/** Its body names the schema of each table and macro, so it means the same wherever it is called. */
export interface StoredMacro extends Macro {
  uses: ParameterUse[];
  /** For a member of the group that owned its schema, that group. */
  authorId: string;
}

export function storedMacroSql(macro: StoredMacro): string {
  const { authorId } = macro;
  return storedViewSql({ sql: "", searchPath: [], columnNames: [], columns: [], reads: [], authorId, macro });
}

export const macroOf = (view: ViewShape | undefined): StoredMacro | undefined => view && definitionOf(view)?.macro;

/** No grant has this name, so only those on the schema count. */
export function macroPlace(
  { shape }: ProjectContext,
  schema: SchemaRules,
  name: string,
): Place & { relation?: ViewShape } {
  return { schema, name: name + macroSuffix, relation: shape.schemas.get(schema.name)?.macros?.get(name) };
}
