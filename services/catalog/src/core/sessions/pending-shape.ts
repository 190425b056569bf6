import { type RelationShape, type SchemaShape, type Shape, temporarySchema } from "@lakehouse/ducklake";

/**
 * A project's shape as a session sees it: what the branch has a copy of gives way to the branch's own. The temporary schema
 * is left out unless it is wanted, so that it is in no listing. Pure.
 */
export function pendingShape(committed: Shape, branch: Shape, copies: number[], withTemporary: boolean): Shape {
  const isKept = ({ id }: SchemaShape | RelationShape): boolean => !copies.includes(id);
  const schemas = new Map([...committed.schemas].filter(([, schema]) => isKept(schema)));
  for (const [name, own] of branch.schemas) {
    const shared = committed.schemas.get(name);
    const others = shared?.id === own.id ? [...shared.relations].filter(([, relation]) => isKept(relation)) : [];
    const macros = shared?.id === own.id ? [...(shared.macros ?? [])].filter(([, macro]) => isKept(macro)) : [];
    schemas.set(name, {
      ...own,
      relations: new Map([...others, ...own.relations]),
      macros: new Map([...macros, ...(own.macros ?? [])]),
    });
  }
  if (!withTemporary) schemas.delete(temporarySchema.name);
  else if (!branch.schemas.has(temporarySchema.name))
    schemas.set(temporarySchema.name, { ...temporarySchema, comment: null, relations: new Map() });
  const relations = schemas.values().flatMap(({ relations }) => relations.values());
  return { schemas, byId: new Map(relations.map((relation) => [relation.id, relation])) };
}
