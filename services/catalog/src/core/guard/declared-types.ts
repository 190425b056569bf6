import type { RelationShape } from "@lakehouse/ducklake";
import { foldName } from "@lakehouse/sql";
import { declaredBy, type Type } from "@lakehouse/sql/dialect";
import { definitionOf } from "./view-definition.ts";

/** By folded name, for the columns that were declared in Postgres's dialect with more than the engine's types hold. */
export function declaredTypes(relation: RelationShape): Map<string, Type> {
  if (relation.kind === "view") return new Map(Object.entries(definitionOf(relation)?.postgres?.types ?? {}));
  return new Map(
    relation.constraints.flatMap(({ kind, name, columns: [column = ""] }) => {
      const type = kind === "check" && declaredBy(name);
      return type ? [[foldName(column), type] as const] : [];
    }),
  );
}
