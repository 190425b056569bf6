/** Queries: CTEs, set operations and SELECT. Each function reads one construct, and gives its new text. */
import { foldName } from "../quote.ts";
import { expression, sortKeys } from "./expression.ts";
import { fromClause } from "./from.ts";
import { sparkName } from "./quote.ts";
import { spaced, type Walk } from "./walk.ts";
import { windowSpecification } from "./window.ts";

const unsupported = ["cluster by", "distribute by", "sort by", "pivot", "unpivot", "tablesample", "into", "| >"];

export function query(walk: Walk): string {
  const outer = walk.ctes;
  const text = walk.nested(() =>
    spaced(
      walk.clause("with", ctes),
      setOperations(walk),
      walk.clause("order by", sortKeys),
      walk.clause("limit", () => walk.take("all") || expression(walk)),
      walk.clause("offset", expression),
    ),
  );
  walk.ctes = outer;
  const found = unsupported.find((phrase) => walk.sees(phrase));
  if (found) throw walk.refuse(`The guard for Spark doesn't take ${found.toUpperCase().replace("| >", "|>")}.`);
  return text;
}

export function subquery(walk: Walk): string {
  return walk.brackets(query);
}

/** Each gets a new name, so that a name which the guard took for a CTE can't mean anything else to Spark. */
function ctes(walk: Walk): string {
  const recursive = walk.sees("recursive as", "recursive (") ? "" : walk.take("recursive");
  const scope = new Map(walk.ctes);
  walk.ctes = scope;
  const own = new Set<string>();
  const definitions = walk.commas(() => {
    const written = foldName(walk.identifier());
    const name = sparkName(walk.invent("common"));
    if (own.has(written)) throw walk.refuse(`Two CTEs are named "${written}".`);
    own.add(written);
    const columns = walk.sees("(") && !walk.seesSubquery() ? walk.columnList() : "";
    walk.accept("as");
    if (recursive) scope.set(written, name);
    const body = subquery(walk);
    scope.set(written, name);
    return spaced(name, columns, "AS", body);
  });
  return spaced(recursive, definitions);
}

function setOperations(walk: Walk): string {
  const parts = [term(walk)];
  while (walk.sees("union", "intersect", "except", "minus"))
    parts.push(spaced(walk.take("union", "intersect", "except", "minus"), walk.take("all", "distinct"), term(walk)));
  return parts.join(" ");
}

function term(walk: Walk): string {
  if (walk.sees("(")) return subquery(walk);
  if (walk.sees("values")) return values(walk);
  if (!walk.sees("select")) throw walk.done ? walk.unexpected("SELECT") : walk.refuse("Only a SELECT runs on Spark.");
  return spaced(
    walk.need("select"),
    walk.take("distinct", "all"),
    walk.commas(selectItem),
    walk.clause("from", fromClause),
    walk.clause("where", expression),
    walk.clause("group by", () => spaced(groupingList(walk), walk.take("with rollup", "with cube"))),
    walk.clause("having", expression),
    walk.clause("window", () => walk.commas(() => spaced(walk.column(), walk.need("as"), windowSpecification(walk)))),
    walk.clause("qualify", expression),
  );
}

export function valueRows(walk: Walk): string {
  return walk.clause("values", () => walk.commas(expression));
}

function values(walk: Walk): string {
  const rows = valueRows(walk);
  const alias = walk.alias();
  return spaced(rows, "AS", alias ?? sparkName(walk.invent("rows")), alias && walk.sees("(") ? walk.columnList() : "");
}

function selectItem(walk: Walk): string {
  const value = expression(walk);
  if (value.endsWith("*") && walk.sees("except (") && !walk.seesSubquery(walk.index + 1))
    return spaced(value, walk.need("except"), walk.columnList());
  if (walk.sees("as (")) return spaced(value, walk.need("as"), walk.columnList());
  const alias = walk.alias();
  return alias ? `${value} AS ${alias}` : value;
}

function groupingList(walk: Walk): string {
  return walk.nested(() =>
    walk.commas(() => {
      if (walk.accept("( )")) return "()";
      if (!walk.sees("rollup (", "cube (", "grouping sets (")) return expression(walk);
      return walk.need("rollup", "cube", "grouping sets") + walk.brackets(groupingList);
    }),
  );
}
