/** A session's temporary tables and views lie in a schema that only its own statements see. Pure. */
import { temporarySchema } from "@lakehouse/ducklake";
import type { Actor, ProjectRules, SchemaRules } from "./state.ts";

/** No schema that catalog stores has it. */
const temporaryId = -1;

export const isTemporary = ({ id }: Pick<SchemaRules, "id">): boolean => id === temporaryId;

export function temporarySchemaOf({ schemas }: ProjectRules): SchemaRules | undefined {
  const schema = schemas.get(temporarySchema.name);
  return schema && isTemporary(schema) ? schema : undefined;
}

/** A schema on which nothing has been set. */
export function bareSchema(
  identity: Pick<SchemaRules, "id" | "name" | "lakeIds" | "ownerId" | "digestSecret">,
): SchemaRules {
  return { ...identity, leaverIds: [], grants: new Map(), tags: new Map(), policies: new Map(), lineages: new Map() };
}

export function temporaryRules({ id }: Actor): SchemaRules {
  return bareSchema({
    id: temporaryId,
    name: temporarySchema.name,
    lakeIds: [temporarySchema.id],
    ownerId: id,
    digestSecret: "",
  });
}

/** A table or view that a temporary table was filled from, and that its writer could read. */
export interface TemporarySource {
  schemaId: number;
  table: string;
}
