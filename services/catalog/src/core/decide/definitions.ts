/** Decides CREATE, ALTER, DROP, COMMENT, RESTORE and UNDROP. */

import { refuseTemplateTokens } from "@lakehouse/ducklake";
import { LakehouseError } from "@lakehouse/runtime/errors";
import {
  type Definition,
  distinctColumns,
  foldName,
  quoteName,
  quoteValue,
  type Range,
  type Source,
} from "@lakehouse/sql";
import { denied, owns } from "../governance/access.ts";
import { readsWhole } from "../governance/effective-policy.ts";
import { Expansion } from "../guard/expansion.ts";
import { inspectConstant, traced } from "../guard/inspect.ts";
import { expandMacros } from "../guard/macros.ts";
import { fullName, type Place } from "../guard/resolve.ts";
import { rewriteQuery } from "../guard/rewrite.ts";
import { requireZoneFree } from "../guard/time-zone.ts";
import { storedViewSql, type ViewDefinition } from "../guard/view-definition.ts";
import { alterationSteps } from "./alterations.ts";
import { checkColumnName, createTableSteps, findColumn, resolveColumn } from "./columns.ts";
import { alterConstraints, createIndex, dropIndex, isOfConstraint } from "./constraint-changes.ts";
import { withConstraints } from "./constraint-definitions.ts";
import { foreignKeyWarnings } from "./constraints.ts";
import { definition, nothingToDo, type Request, type Step, type WriteDecision } from "./decision.ts";
import { dependentWarnings } from "./dependents.ts";
import { noSources, traceNames, traceQuery, withColumnNames } from "./derivations.ts";
import { likeness } from "./likeness.ts";
import { decideMacro } from "./macros.ts";
import { setPartitioning } from "./partitioning.ts";
import { withLineage } from "./protection.ts";
import { restore, undrop } from "./restore.ts";
import { retype } from "./retyping.ts";
import { commentOnSchema, createSchema, dropSchema, renameSchema } from "./schemas.ts";
import {
  alreadyExists,
  engineName,
  existingTarget,
  newTarget,
  refuseIfMaterialized,
  requireKind,
  targetOf,
  visibleTarget,
} from "./targets.ts";

type Of<Kind> = Extract<Definition, { kind: Kind }>;

export async function decideDefinition(request: Request, statement: Definition): Promise<WriteDecision> {
  const { parts } = statement.name;
  if (Object.keys(request.parameters).length > 0 && statement.kind !== "createTableAs") {
    throw new LakehouseError("STATEMENT_NOT_ALLOWED", "Of all definitions, only CREATE TABLE … AS takes parameters.");
  }
  if (statement.kind === "createMacro" || statement.kind === "dropMacro") return decideMacro(request, statement);
  const mayBeMissing = "missingOk" in statement && statement.missingOk && statement.kind !== "dropSchema";
  if (mayBeMissing && !visibleTarget(request, parts)) return nothingToDo;
  switch (statement.kind) {
    case "createSchema":
      return createSchema(request, statement);
    case "dropSchema":
      return dropSchema(request, statement);
    case "renameSchema":
      return renameSchema(request, statement);
    case "createTable":
    case "createTableAs":
    case "createView":
      return create(request, statement);
    case "alterTable": {
      const { alteration } = statement;
      if (alteration.kind === "setPartitioning") return setPartitioning(request, parts, alteration.keys);
      const place = existingTarget(request, parts, "table", "shape");
      if (isOfConstraint(alteration)) return alterConstraints(request, place, alteration);
      if (alteration.kind === "setType") return retype(request, place, alteration);
      const steps = await alterationSteps(request, place, alteration);
      const writesRows = steps.some(({ kind }) => kind?.case === "change");
      if (steps.length === 0) return nothingToDo;
      const column = alteration.kind === "dropColumn" ? alteration.path[0] : undefined;
      const warnings = column ? dependentWarnings(request, place, column) : [];
      return { steps, targets: [targetOf(place)], plainValues: !writesRows, warnings };
    }
    case "rename":
      return rename(request, statement);
    case "drop": {
      const place = existingTarget({ ...request, rawAct: "removal" }, parts, statement.object, "being");
      const warnings = dependentWarnings(request, place);
      return { ...alter(place, `DROP ${statement.object} ${engineName(request, place)}`), warnings };
    }
    case "comment":
      return comment({ ...request, rawAct: "comment" }, statement);
    case "restore":
      return restore(request, parts, statement.to);
    case "undrop":
      return undrop(request, parts);
    case "createIndex":
      return createIndex(request, parts);
    case "dropIndex":
      return dropIndex(request, parts);
  }
}

function alter(place: Place, sql: string): WriteDecision {
  return { steps: [definition(sql)], targets: [targetOf(place)], plainValues: true };
}

async function create(
  request: Request,
  statement: Of<"createTable" | "createTableAs" | "createView">,
): Promise<WriteDecision> {
  const place = newTarget(request, statement.name.parts);
  if (place.relation && statement.ifExists === "skip") return nothingToDo;
  if (place.relation && statement.ifExists === "fail") throw alreadyExists(place);
  requireKind(place, statement.kind === "createView" ? "view" : "table");
  refuseIfMaterialized(request, place);
  const targets = [targetOf(place)];
  if (statement.kind === "createView") return { targets, steps: [await createView(request, place, statement)] };
  if (statement.kind === "createTable") {
    const like = statement.like && likeness(request, statement.like);
    const named = statement.like
      ? await traceNames(request, place, `FROM ${quoteName(...statement.like.table.parts)}`)
      : noSources;
    const columns = like?.columns ?? [];
    for (const column of statement.columns) {
      if (column.path.length > 1)
        throw new LakehouseError(
          "SYNTAX_ERROR",
          `A column's name with a dot needs quotes: "${column.path.join(".")}".`,
        );
      columns.push(await resolveColumn(request, column));
    }
    if (columns.length === 0) throw new LakehouseError("INVALID_STATEMENT", "A table must have a column.");
    const table = { ...place, columns, constraints: like?.constraints ?? [] };
    const constraints = await withConstraints(request, table, statement.constraints);
    const steps = createTableSteps(engineName(request, place), { ...like, columns, constraints });
    return withLineage(
      request,
      place,
      { targets, steps, warnings: foreignKeyWarnings(constraints) },
      named,
      "replaced",
    );
  }
  const query = await rewriteQuery(request.expansion, request.source, statement.query, request.scope);
  const value = {
    table: targetOf(place),
    replace: !!place.relation,
    query,
    columnNames: statement.columnNames.map(checkColumnName),
    withNoData: statement.withNoData,
  };
  const { source, scope, parameters, expansion } = request;
  const text = source.text.slice(statement.query.start, statement.query.end);
  const trace = () =>
    statement.withNoData ? traceNames(request, place, text) : traceQuery(request, place, text, scope, parameters);
  const rows = expansion.dependsOn.size > 0 ? await trace() : noSources;
  const traced = await withColumnNames(request, place, rows);
  return withLineage(
    request,
    place,
    { targets, steps: [{ kind: { case: "createTableAs", value } }] },
    traced,
    "replaced",
  );
}

/** Its author must be able to read all that it does, and it must bind. */
async function createView(request: Request, place: Place, { query, columnNames }: Of<"createView">): Promise<Step> {
  const { context, caller } = request;
  // Postgres doesn't look in the view's own schema first.
  const ownSchema = request.postgres?.query ? [] : [place.schema.name];
  const searchPath = [...new Set([...ownSchema, ...request.scope.searchPath])];
  const trial = new Expansion(context, "describe");
  const own = { ...request.scope, searchPath, trail: [fullName(place)] };
  const queryOf = ({ text }: Source): Range => ({ start: query.start, end: text.length });
  const { source, scope } = await expandMacros(trial, request.source, own, (each) => [queryOf(each)]);
  const { text, spans } = await rewriteQuery(trial, source, queryOf(source), scope);
  const described = await traced(source, spans, context.parser.describe(text));
  await requireZoneFree(request.expansion, "A view", text);
  if (columnNames.length > described.length) {
    throw new LakehouseError(
      "INVALID_STATEMENT",
      `There are ${columnNames.length} column names for ${described.length} columns.`,
    );
  }
  for (const name of trial.read) request.expansion.read.add(name);
  const stored = storedViewSql({
    sql: request.written.slice(query.start, query.end),
    postgres: postgresView(request, columnNames),
    searchPath,
    columnNames,
    columns: distinctColumns(
      described.map((column, index) => ({ ...column, name: columnNames[index] ?? column.name })),
    ),
    reads: [...trial.read],
    authorId: (owns(caller, place.schema) && place.schema.ownerId) || caller.id,
  });
  return definition(`CREATE OR REPLACE VIEW ${engineName(request, place)} AS ${stored}`);
}

function postgresView({ postgres }: Request, names: string[]): ViewDefinition["postgres"] {
  if (!postgres?.query) return undefined;
  const types = postgres.columns?.map(({ name, type }, index) => [foldName(names[index] ?? name), type]) ?? [];
  const { query, timeZone, columnsSeen } = postgres;
  return { sql: query, timeZone, types: Object.fromEntries(types), columnsSeen };
}

function rename(request: Request, { name, newName, object }: Of<"rename">): WriteDecision {
  // As in Postgres, ALTER TABLE also renames a view.
  const kind = object === "table" ? (visibleTarget(request, name.parts)?.relation?.kind ?? object) : object;
  const from = existingTarget(request, name.parts, kind, "name");
  const to = newTarget(request, [from.schema.name, newName]);
  if (to.relation) throw alreadyExists(to);
  // The new name's checks would run on all rows, and their outcome tell of those that are hidden.
  const { project } = request.context;
  const isChecked = project.checks.get(fullName(to))?.some(({ warn }) => !warn);
  if (isChecked && !readsWhole(request.caller, project, from.schema, from.name))
    throw denied(
      `A policy restricts what you see of "${fullName(from)}", so you can't give it a name that has checks.`,
    );
  const sql = `ALTER ${kind} ${engineName(request, from)} RENAME TO ${quoteName(to.name)}`;
  return { steps: [definition(sql)], targets: [targetOf(from), targetOf(to)] };
}

async function comment(request: Request, { name: { parts }, object, text }: Of<"comment">): Promise<WriteDecision> {
  const { context, source } = request;
  const value = await context.parser.evaluate((await inspectConstant(context, source, text, "A comment")).text);
  refuseTemplateTokens(value ?? "", "A comment");
  if (value?.includes("\0")) throw new LakehouseError("INVALID_VALUE", "A comment can't hold a NUL character.");
  if (object === "schema") return commentOnSchema(request, parts, value);
  if (object !== "column") {
    const place = existingTarget(request, parts, object, "shape");
    return alter(place, `COMMENT ON ${object} ${engineName(request, place)} IS ${quoteValue(value)}`);
  }
  const place = existingTarget(request, parts.slice(0, -1), "table", "shape");
  const column = quoteName(findColumn(place.relation, parts.at(-1) ?? "").name);
  return alter(place, `COMMENT ON COLUMN ${engineName(request, place)}.${column} IS ${quoteValue(value)}`);
}
