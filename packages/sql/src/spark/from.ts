/** The FROM clause: the only place where a statement can name data. */
import { foldName } from "../quote.ts";
import { tableCall } from "./call.ts";
import { expression } from "./expression.ts";
import { subquery, valueRows } from "./query.ts";
import { sparkName } from "./quote.ts";
import { type NamedTable, spaced, type Walk } from "./walk.ts";

const joins = ["", "inner", "cross", "semi", "anti", "left semi", "left anti"]
  .concat(["left", "right", "full"].flatMap((side) => [side, `${side} outer`]))
  .map((kind) => spaced(kind, "join"));

export function fromClause(walk: Walk): string {
  const parts = [walk.commas(joined)];
  while (walk.sees("lateral view")) parts.push(lateralView(walk));
  return parts.join(" ");
}

function lateralView(walk: Walk): string {
  const head = spaced(walk.need("lateral view"), walk.take("outer"), tableCall(walk));
  const name = sparkName(walk.sees("as") ? walk.invent("rows") : walk.identifier());
  const columns = [walk.alias()];
  while (columns[0] && walk.accept(",")) columns.push(walk.column());
  return spaced(head, name, columns[0] && `AS ${columns.join(", ")}`);
}

function joined(walk: Walk): string {
  const parts = [relation(walk)];
  while (walk.sees("natural", ...joins)) {
    walk.takesAllColumns ||= walk.sees("natural");
    const join = spaced(walk.take("natural"), walk.need(...joins), relation(walk));
    parts.push(spaced(join, walk.clause("on", expression) || walk.clause("using", () => walk.columnList())));
  }
  return parts.join(" ");
}

function relation(walk: Walk): string {
  const lateral = walk.take("lateral");
  if (walk.seesSubquery()) return spaced(lateral, subquery(walk), aliased(walk));
  if (walk.sees("values")) return spaced(lateral, `(${valueRows(walk)})`, aliased(walk));
  if (walk.sees("(")) {
    const inside = walk.nested(() => walk.brackets(joined));
    return spaced(lateral, inside, aliased(walk, ""));
  }
  if (walk.peek()?.kind === "string") throw walk.refuse("A statement reads tables by name, and never files.");
  if (walk.peek(1)?.value === "(") return spaced(lateral, tableCall(walk), aliased(walk));
  const { parts, start: offset } = walk.name();
  const at = pointInTime(walk);
  const common = parts.length === 1 && !at ? walk.ctes.get(foldName(parts[0] ?? "")) : undefined;
  return spaced(lateral, common ?? viewFor(walk, { parts, at, offset }), aliased(walk, parts.at(-1)));
}

function viewFor(walk: Walk, named: Omit<NamedTable, "view">): string {
  const key = JSON.stringify([named.parts.map(foldName), named.at]);
  const table = walk.tables.get(key) ?? { ...named, view: walk.invent("table") };
  walk.tables.set(key, table);
  return sparkName(table.view);
}

function pointInTime(walk: Walk): NamedTable["at"] {
  if (walk.accept("version as of", "for version as of")) return { unit: "version", value: walk.literal("number") };
  if (walk.accept("timestamp as of", "for timestamp as of"))
    return { unit: "timestamp", value: walk.literal("string") };
  return undefined;
}

/** An alias is printed even where none was written, or Spark might take the next keyword for one. */
function aliased(walk: Walk, otherwise = walk.invent("rows")): string {
  const alias = walk.alias();
  if (!alias) return otherwise && `AS ${sparkName(otherwise)}`;
  if (!walk.sees("(")) return `AS ${alias}`;
  walk.takesAllColumns = true;
  return `AS ${alias} ${walk.columnList()}`;
}
