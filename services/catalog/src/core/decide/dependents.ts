/** Warns whoever drops or retypes what other tables are built from. Pure. */
import { foldName } from "@lakehouse/sql";
import { type Descendant, descendantsOf, knowsOfDescendant } from "../governance/descendants.ts";
import { fullName, type Place } from "../guard/resolve.ts";
import type { Asker } from "./decision.ts";

const maxNames = 5;

/** With no column, it is about the whole table or view. Only what is built directly from it counts. */
export function dependentWarnings({ context: { project }, caller }: Asker, place: Place, given?: string): string[] {
  const column = given && foldName(given);
  const isBuiltFrom = ({ lineage, ancestors }: Descendant): boolean => {
    const sources = lineage.columns.flatMap((each) => each.sources);
    const paths = column ? sources.filter((source) => source.column === column) : [...lineage.uses, ...sources];
    return paths.some(({ ancestor, via }) => via.length === 0 && ancestors.includes(ancestor));
  };
  const built = descendantsOf(project, { schemaId: place.schema.id, table: place.name }).filter(
    (each) => fullName(each) !== fullName(place) && isBuiltFrom(each),
  );
  if (built.length === 0) return [];
  const names = built
    .filter((each) => knowsOfDescendant(caller, project, each))
    .slice(0, maxNames)
    .map((each) => `"${fullName(each)}"`);
  const rest = built.length - names.length;
  const list = [...names, ...(rest > 0 ? [`${rest} other table${rest === 1 ? "" : "s"}`] : [])];
  const source = column ? `${fullName(place)}.${column}` : fullName(place);
  return [`Built from "${source}": ${list.join(", ")}. Their rows stay, but building them again may fail.`];
}
