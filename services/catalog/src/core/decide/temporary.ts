/** What is particular to statements about temporary tables and views. Pure. */
import { temporarySchema } from "@lakehouse/ducklake";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName, type Statement } from "@lakehouse/sql";
import { isTemporary, type TemporarySource, temporarySchemaOf } from "../governance/temporary.ts";
import { placesNamed } from "../guard/resolve.ts";
import { sourcesOf } from "../guard/session.ts";
import type { Asker, WriteDecision } from "./decision.ts";

const maxTemporaries = 1000;

/** CREATE TEMP names the session's own schema. */
export function inTemporarySchema<T extends Statement>({ context }: Asker, statement: T): T {
  if (statement.class !== "definition" || !statement.temporary) return statement;
  if (!temporarySchemaOf(context.project)) {
    throw new LakehouseError("STATEMENT_NOT_ALLOWED", "A temporary table or view needs a session.", {
      hint: "Make one with POST /v1/sessions, and name it in sessionId. A connection of the Postgres wire is one.",
    });
  }
  const [name = "", ...qualifiers] = statement.name.parts.toReversed();
  if (qualifiers.some((each) => ![temporarySchema.name, "temp"].includes(foldName(each))))
    throw new LakehouseError("INVALID_STATEMENT", "A temporary table or view lies in no schema of the project.");
  if ((context.shape.schemas.get(temporarySchema.name)?.relations.size ?? 0) >= maxTemporaries)
    throw new LakehouseError("STATEMENT_TOO_LARGE", "A session has at most 1,000 temporary tables and views.");
  return { ...statement, name: { ...statement.name, parts: [temporarySchema.name, name] } };
}

/** Notes what a temporary table is filled from, and keeps a lasting view off temporary ones. */
export function withTemporarySources(
  { context, expansion }: Asker,
  statement: Statement,
  decision: WriteDecision,
): WriteDecision {
  if (!temporarySchemaOf(context.project)) return decision;
  const read = [...expansion.read].flatMap((name) => placesNamed(context, name.split("."), []));
  if (decision.targets[0]?.schema === temporarySchema.name) {
    const sources = read.flatMap((place): TemporarySource[] =>
      isTemporary(place.schema) ? sourcesOf(context, place) : [{ schemaId: place.schema.id, table: place.name }],
    );
    return { ...decision, intent: { ...decision.intent, sources } };
  }
  if (statement.kind === "createView" && read.some(({ schema }) => isTemporary(schema))) {
    throw new LakehouseError(
      "INVALID_STATEMENT",
      "A view can't read a temporary table or view, unless it is temporary too.",
    );
  }
  return decision;
}
