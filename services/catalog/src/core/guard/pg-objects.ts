/** What a caller sees of a project, as the numbered objects that Postgres's catalogs are made of. Pure. */
import { hash } from "node:crypto";
import { foldName } from "@lakehouse/sql";
import { declaredBy, fromEngine, modifierOf } from "@lakehouse/sql/dialect";
import { describeType, type PostgresType, typeNamed } from "@lakehouse/sql/postgres";
import { actorById } from "../governance/actors.ts";
import type { Actor, SchemaRules } from "../governance/state.ts";
import { listConstraints } from "./constraints.ts";
import type { ProjectContext } from "./context.ts";
import { declaredTypes } from "./declared-types.ts";
import { columnsFor, visibleSchemas } from "./information-schema.ts";
import { numbered } from "./pg-constraints.ts";
import { fullName, type Occupied, readable } from "./resolve.ts";

export type Seen = ReturnType<typeof seenBy>;

const firstUserOid = 16_384;

/** An object's number comes from its name, so it outlasts a rebuild and tells nothing of what is hidden. */
function numbering(): (name: string) => number {
  const numbers = new Map<string, number>();
  const taken = new Set<number>();
  return (name) => {
    let oid = numbers.get(name);
    if (oid) return oid;
    oid = firstUserOid + (hash("sha256", name, "buffer").readUInt32BE() >>> 2);
    while (taken.has(oid)) oid++;
    taken.add(oid);
    numbers.set(name, oid);
    return oid;
  };
}

export function seenBy(context: ProjectContext, actor: Actor) {
  const number = numbering();
  const ownerOf = ({ ownerId }: SchemaRules): string => actorById(context.governance, ownerId)?.name ?? "";
  const visible = visibleSchemas(context, actor);
  const roles = new Map([...new Set([actor.name, ...visible.map(ownerOf)])].map((name) => [name, number(`@${name}`)]));
  const schemas = visible.map((rules) => ({ oid: number(rules.name), owner: ownerOf(rules), name: rules.name, rules }));
  const relations = readable(context, actor).map((place) => ({
    ...place,
    oid: number(fullName(place)),
    schemaOid: number(place.schema.name),
    owner: ownerOf(place.schema),
    isView: place.relation.kind === "view",
  }));
  const constraints = numbered(postgresConstraints(context, actor, relations), number);
  return { context, actor, number, roles, schemas, relations, constraints };
}

/** A CHECK that upholds a declared type is shown as that type instead. */
export const postgresConstraints: typeof listConstraints = (...asked) =>
  listConstraints(...asked).filter(({ kind, name }) => kind !== "check" || !declaredBy(name));

/** Each has the type that a query of it gives in Postgres's dialect. */
export function postgresColumns(context: ProjectContext, actor: Actor, place: Occupied) {
  const declared = declaredTypes(place.relation);
  return columnsFor(context, actor, place).map((column, index) => {
    const plain = fromEngine(column.type);
    const own = declared.get(foldName(column.name));
    // A mask may have changed its type.
    const type = own?.engine === plain.engine ? own : plain;
    const known: PostgresType | undefined = typeNamed(type.name);
    const described = known ? { type: known, modifier: modifierOf(type) } : describeType(column.type);
    return { ...column, ...described, default: printedDefault(column.default, described.type), position: index + 1 };
  });
}

/** DuckLake keeps every constant as a string. */
function printedDefault(sql: string | null | undefined, { category, spelling }: PostgresType): string | null {
  const [, constant] = /^'((?:[^']|'')*)'$/.exec(sql ?? "") ?? [];
  if (constant === undefined) return sql ?? null;
  return "NB".includes(category) && /^([\d.]+|true|false)$/.test(constant) ? constant : `${sql}::${spelling}`;
}

export function columnsSeen({ context, actor, relations }: Seen) {
  return relations.flatMap((place) =>
    postgresColumns(context, actor, place).map((column) => ({ ...column, table: place.oid })),
  );
}
