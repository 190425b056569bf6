/** Tells the translator of Postgres's dialect what a statement's names mean, as the guard would resolve them. */
import { foldName, quoteName, readSource } from "@lakehouse/sql";
import {
  declaredBy,
  fromEngine,
  type Surroundings,
  type TableColumn,
  type Type,
  typeCalled,
} from "@lakehouse/sql/dialect";
import { catalogTables, isCatalogTable } from "@lakehouse/sql/postgres";
import type { ProjectContext } from "./context.ts";
import { Expansion, type Scope } from "./expansion.ts";
import type { Occupied } from "./resolve.ts";
import { rewriteQuery } from "./rewrite.ts";
import { definitionOf } from "./view-definition.ts";

export function lookUpsFor(context: ProjectContext, scope: Scope): Pick<Surroundings, "describe" | "columnsOf"> {
  async function describe(sql: string, expansion = new Expansion(context, "describe")) {
    const { text } = await rewriteQuery(expansion, readSource(sql), { start: 0, end: sql.length }, scope);
    return context.parser.describe(text);
  }
  return {
    describe,
    async columnsOf(table, version) {
      const [name = "", schema] = table.toReversed();
      if (schema === "pg_catalog" && isCatalogTable(name)) return catalogColumns(name);
      const expansion = new Expansion(context, "describe");
      const columns = await describe(`FROM ${quoteName(...table)}${version}`, expansion);
      const [relation] = version ? [] : expansion.named;
      const types = relation && declaredTypes(relation);
      const key =
        relation?.kind === "table" ? relation.constraints.find(({ kind }) => kind === "primary key") : undefined;
      return columns.map((column) => {
        const declared = types?.get(foldName(column.name));
        // A mask may have changed its type.
        const isKept = declared?.engine === fromEngine(column.type).engine;
        return {
          ...column,
          declared: isKept ? declared : undefined,
          isInPrimaryKey: key?.columns.includes(column.name),
        };
      });
    },
  };
}

function catalogColumns(table: keyof typeof catalogTables): TableColumn[] {
  return Object.entries(catalogTables[table]).map(([name, type]) => {
    return { name, type, declared: type === "BIGINT" ? typeCalled("oid") : undefined };
  });
}

/** By folded name, for the columns that were declared in Postgres's dialect with more than the engine's types hold. */
export function declaredTypes(relation: Occupied["relation"]): Map<string, Type> {
  if (relation.kind === "view") return new Map(Object.entries(definitionOf(relation)?.postgres?.types ?? {}));
  return new Map(
    relation.constraints.flatMap(({ kind, name, columns: [column = ""] }) => {
      const type = kind === "check" && declaredBy(name);
      return type ? [[foldName(column), type] as const] : [];
    }),
  );
}
