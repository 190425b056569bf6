/** Tells the translator of Postgres's dialect what a statement's names mean, as the guard would resolve them. */
import { foldName, quoteName, readSource } from "@lakehouse/sql";
import { fromEngine, type Surroundings, type TableColumn, typeCalled } from "@lakehouse/sql/dialect";
import { catalogColumns, isCatalogTable } from "@lakehouse/sql/postgres";
import type { ProjectContext } from "./context.ts";
import { declaredTypes } from "./declared-types.ts";
import { Expansion, type Scope } from "./expansion.ts";
import { expandMacros } from "./macros.ts";
import { rewriteQuery } from "./rewrite.ts";

export const keptMeaning = "The statement has syntax that only DuckDB has, so all of it has DuckDB's meaning.";

export function lookUpsFor(context: ProjectContext, scope: Scope): Pick<Surroundings, "describe" | "columnsOf"> {
  async function describe(sql: string, expansion = new Expansion(context, "describe")) {
    const { source, scope: inner } = await expandMacros(expansion, readSource(sql), scope);
    const { text } = await rewriteQuery(expansion, source, { start: 0, end: source.text.length }, inner);
    return context.parser.describe(text);
  }
  return {
    describe,
    async columnsOf(table, version) {
      const [name = "", schema] = table.toReversed();
      if (schema === "pg_catalog" && isCatalogTable(name))
        return catalogColumns(name).map(({ name, type, engine }) => ({
          name,
          type: engine,
          declared: typeCalled(type),
        }));
      const expansion = new Expansion(context, "describe");
      const columns = await describe(`FROM ${quoteName(...table)}${version}`, expansion);
      if (schema === "information_schema") return columns.map(asListed);
      const [relation] = expansion.named;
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

/** The standard has one type for the names of objects, and another for all other text. */
function asListed(column: TableColumn): TableColumn {
  const isName = /_(catalog|schema|name|owner|identifier|repertoire|of_use)$|^grant(or|ee)$/.test(column.name);
  return column.type === "VARCHAR" ? { ...column, declared: typeCalled(isName ? "name" : "varchar") } : column;
}
