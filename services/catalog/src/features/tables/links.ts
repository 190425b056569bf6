/** A table's sources and dependents, down to columns, as far as the caller may know of them. Pure. */
import type { LineageLink } from "@lakehouse/proto/v1";
import { descendantsOf, knowsOfDescendant } from "../../core/governance/descendants.ts";
import { knowsOf } from "../../core/governance/keepers.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { hidesColumns } from "../../core/guard/inheritance.ts";
import { fullName, type Place, placeIn } from "../../core/guard/resolve.ts";
import type { Ancestor, Lineage } from "../../core/lineage/lineage.ts";
import type { Fields } from "../../core/service/commands.ts";
import type { ProjectCaller } from "../../core/service/index.ts";

type Link = Fields<LineageLink>;

/** The ways from some of a lineage's ancestors: for its rows, and `from` a column `to` one of its own. */
function waysFrom({ uses, columns }: Lineage, ancestors: string[]) {
  const ways = [
    ...uses.map((use) => ({ ...use, from: use.names ?? "", to: "", kind: use.chooses ? "choice" : "rows" })),
    ...columns.flatMap(({ name, sources }) =>
      sources.map((each) => ({
        ...each,
        from: each.column,
        to: name,
        kind: each.kind === "row" ? "computed" : each.kind,
      })),
    ),
  ];
  return ways
    .filter(({ ancestor }) => ancestors.includes(ancestor))
    .map(({ from, to, kind, via }) => ({ from, to, kind, direct: via.length === 0 }));
}

/** Each once, by column, and the direct ones first. */
function inOrder(links: Link[]): Link[] {
  const alike = Map.groupBy(links, ({ direct: _, ...link }) => JSON.stringify(link));
  return [...alike.values()]
    .map((same) => same.find(({ direct }) => direct) ?? (same[0] as Link))
    .sort((a, b) => a.column.localeCompare(b.column) || Number(b.direct) - Number(a.direct));
}

/** Under its present name or, if it has been dropped, its last. */
function placeOf(context: ProjectContext, { schemaId, names }: Ancestor): Place | undefined {
  const schema = context.project.schemasById.get(schemaId);
  const places = schema ? names.map((name) => placeIn(context, schema, name)) : [];
  return places.findLast(({ relation }) => relation) ?? places.at(-1);
}

export function sourceLinks({ context, caller }: ProjectCaller, place: Place): Link[] {
  const lineage = place.schema.lineages.get(place.name);
  const links = lineage?.ancestors.flatMap((ancestor) => {
    const source = placeOf(context, ancestor);
    if (!source || !knowsOf(caller, { schema: source.schema, table: source.name })) return [];
    const otherTable = fullName(source);
    return waysFrom(lineage, [ancestor.key]).map(({ from, to, ...way }) => ({
      column: to,
      otherTable,
      otherColumn: from,
      ...way,
    }));
  });
  return inOrder(links ?? []).filter(({ column }) => !column || !hidesColumns(context, caller, place));
}

export function dependentLinks({ context, caller }: ProjectCaller, place: Place): Link[] {
  const { project } = context;
  const { schema, name } = place;
  const isShown = (column: string, of: Place): boolean => !column || !hidesColumns(context, caller, of);
  const links = descendantsOf(project, { schemaId: schema.id, table: name })
    .filter((descendant) => knowsOfDescendant(caller, project, descendant))
    .flatMap((descendant) =>
      waysFrom(descendant.lineage, descendant.ancestors)
        .filter(
          ({ from, to }) => isShown(from, place) && isShown(to, placeIn(context, descendant.schema, descendant.name)),
        )
        .map(({ from, to, ...way }) => ({
          column: from,
          otherTable: fullName(descendant),
          otherColumn: to,
          ...way,
        })),
    );
  return inOrder(links);
}
