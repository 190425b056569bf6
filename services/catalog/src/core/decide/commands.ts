/** Works out which objects a statement such as GRANT means. Whether the caller may is for its commands to say. */
import type { SqlWork } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Action, CommandStatement } from "@lakehouse/sql";
import type { PlacedAction } from "../audit/records.ts";
import { mayRead } from "../governance/access.ts";
import { targetKey } from "../governance/names.ts";
import { isTemporary } from "../governance/temporary.ts";
import { placesNamed, withinProject } from "../guard/resolve.ts";
import { type Asker, nothingToDo, type Request, type Target, type WriteDecision } from "./decision.ts";
import { decideDefinition } from "./definitions.ts";
import { storedSql } from "./stored-sql.ts";
import { schemaAndName, visibleTarget } from "./targets.ts";

export function hasPolicyText(action: Action): boolean {
  if (action.kind === "alterTag") return hasPolicyText(action.change);
  return action.kind === "setFilter" || (action.kind === "setMask" && !!action.sql);
}

export async function decideCommand(
  request: Request,
  statement: CommandStatement,
  work: SqlWork,
): Promise<WriteDecision> {
  const { context, caller, parameters, written } = request;
  if (Object.keys(parameters).length > 0)
    throw new LakehouseError("STATEMENT_NOT_ALLOWED", `${statement.tag} takes no parameters.`);
  const named = statement.names.map(({ parts }) => targetNamed(request, statement, parts));
  const targets = [...new Map(named.map((target) => [JSON.stringify(target), target])).values()];
  const [target] = targets as [Target];
  const [first] = statement.actions as [Action];
  if (first.kind === "refreshMaterializedView")
    return { steps: [], targets, builds: [{ ...target, name: target.table, requested: true, force: first.force }] };
  const [place] = placesNamed(context, [target.schema, target.table], []);
  const isThere = !!place?.relation && (caller.administrator || mayRead(caller, place.schema, place.name));
  if (statement.missingOk && !isThere) return nothingToDo;

  const { sql, warnings } = await storedSql(request, target, first, work);
  const actions = targets.flatMap((each) =>
    statement.actions.map((action) => ({ ...action, ...each, ...(sql && { sql }) }) as PlacedAction),
  );
  const policyText =
    hasPolicyText(first) && (place || !target.schema) ? { schemaId: place?.schema.id, sql: written } : undefined;
  const intent = { commands: { callerId: caller.id, actions }, policyText };
  const dropsTable =
    first.kind === "dropMaterializedView" &&
    isThere &&
    context.project.materialized?.has(targetKey(place.schema, place.name));
  if (!dropsTable) return { steps: [], targets: targets.filter(({ schema }) => schema), intent, warnings };
  const name = { parts: [target.schema, target.table], start: 0, end: 0 };
  return { ...(await decideDefinition(request, { kind: "drop", object: "table", name, missingOk: false })), intent };
}

function targetNamed(request: Request, { level, actions }: CommandStatement, parts: string[]): Target {
  const { context } = request;
  if (level === "project") {
    requireThisProject(request, parts);
    return { schema: "", table: "" };
  }
  if (level === "schema") return { schema: withinProject(context, parts, 1).join("."), table: "" };
  const isNew = actions[0]?.kind === "createMaterializedView";
  const found = isNew ? undefined : visibleTarget(request, parts);
  if (found && isTemporary(found.schema))
    throw new LakehouseError("INVALID_STATEMENT", `"${found.name}" is temporary, so only this session can see it.`);
  const [schema, table] = found ? [found.schema.name, found.name] : schemaAndName(request, parts);
  return { schema, table };
}

export function requireThisProject({ context }: Asker, parts: string[]): void {
  const { name } = context.project;
  if (parts.length === 0 || withinProject(context, parts, 1).join(".") === name) return;
  throw new LakehouseError("STATEMENT_NOT_ALLOWED", `A statement sees one project, and this one is in "${name}".`);
}
