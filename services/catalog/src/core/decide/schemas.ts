/** Decides statements about whole schemas. Pure. */
import { mainSchema } from "@lakehouse/ducklake";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Definition, foldName, quoteName } from "@lakehouse/sql";
import { denied, findSchema, isPersonalSchema, mayCreateSchema, owns, seesSchema } from "../governance/access.ts";
import { validName } from "../governance/names.ts";
import { isTemporary } from "../governance/temporary.ts";
import { withinProject } from "../guard/resolve.ts";
import { type Asker, definition, nothingToDo, type Target, type WriteDecision } from "./decision.ts";
import { refuseRenameAcrossRaw } from "./layers.ts";

type Of<Kind> = Extract<Definition, { kind: Kind }>;

function nameOf({ context }: Asker, parts: string[]): string {
  return withinProject(context, parts, 1).join(".");
}

function ownedSchema(asker: Asker, parts: string[]): string {
  const schema = findSchema(asker.context.project, nameOf(asker, parts), (each) => seesSchema(asker.caller, each));
  if (!owns(asker.caller, schema)) throw denied(`Only the owner of the schema "${schema.name}" may do this.`);
  if (isTemporary(schema)) throw denied("The schema of temporary tables can't be changed. It ends with its session.");
  return schema.name;
}

/** The schema and all that is in it, so that no write to it is under way. */
function wholeSchema({ context }: Asker, schema: string): Target[] {
  if (schema === mainSchema.name)
    throw new LakehouseError("FAILED_PRECONDITION", 'The schema "main" can\'t be dropped or renamed.');
  const { relations, macros } = context.shape.schemas.get(schema) ?? {};
  const names = [...(relations?.values() ?? []), ...(macros?.values() ?? [])].map(({ name }) => foldName(name));
  return ["", ...names].map((table) => ({ schema, table }));
}

function freeName({ context, caller }: Asker, given: string): string {
  if (!mayCreateSchema(caller, context.project) && !isPersonalSchema(caller, context.project, given)) {
    throw denied(
      `You may not create schemas in the project "${context.project.name}".`,
      "An administrator can grant create-schema.",
    );
  }
  const name = validName("schema", given);
  if (context.shape.schemas.has(name))
    throw new LakehouseError("ALREADY_EXISTS", `There is already a schema "${name}".`);
  return name;
}

export function createSchema(asker: Asker, { name: { parts }, ifExists }: Of<"createSchema">): WriteDecision {
  const { context, caller } = asker;
  const existing = context.project.schemas.get(nameOf(asker, parts));
  // For someone who may create schemas, a hidden one then answers as a missing one would.
  const satisfied = existing && (seesSchema(caller, existing) || mayCreateSchema(caller, context.project));
  if (ifExists === "skip" && satisfied) return nothingToDo;
  const schema = freeName(asker, parts.length === 1 ? (parts[0] ?? "") : nameOf(asker, parts));
  const steps = [definition(`CREATE SCHEMA ${quoteName(context.project.name, schema)}`)];
  return { steps, targets: [{ schema, table: "" }], intent: { ownerId: caller.id } };
}

export function dropSchema(asker: Asker, { name: { parts }, missingOk, cascade }: Of<"dropSchema">): WriteDecision {
  const { context, caller } = asker;
  const existing = context.project.schemas.get(nameOf(asker, parts));
  if (missingOk && !(existing && seesSchema(caller, existing))) return nothingToDo;
  const schema = ownedSchema(asker, parts);
  const targets = wholeSchema(asker, schema);
  if (targets.length > 1 && !cascade) {
    throw new LakehouseError("FAILED_PRECONDITION", `The schema "${schema}" is not empty.`, {
      hint: "Add CASCADE to drop its tables and views too. That can't be undone.",
    });
  }
  return { steps: [definition(`DROP SCHEMA ${quoteName(context.project.name, schema)} CASCADE`)], targets };
}

export function renameSchema(asker: Asker, { name: { parts }, newName }: Of<"renameSchema">): WriteDecision {
  const schema = ownedSchema(asker, parts);
  const value = freeName(asker, newName);
  refuseRenameAcrossRaw(asker.context.project, schema, value);
  return {
    steps: [{ kind: { case: "alterSchema", value: { schema, change: { case: "newName", value } } } }],
    targets: [...wholeSchema(asker, schema), { schema: value, table: "" }],
    intent: { renamedSchema: schema },
  };
}

export function commentOnSchema(asker: Asker, parts: string[], comment: string | null): WriteDecision {
  const schema = ownedSchema(asker, parts);
  return {
    steps: [{ kind: { case: "alterSchema", value: { schema, change: { case: "comment", value: comment ?? "" } } } }],
    targets: [{ schema, table: "" }],
  };
}
