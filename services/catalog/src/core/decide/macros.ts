/** Decides CREATE MACRO and DROP MACRO. */
import { identityNames } from "@lakehouse/engine";
import { LakehouseError } from "@lakehouse/runtime/errors";
import {
  boundNames,
  edited,
  foldName,
  insertAt,
  type Macro,
  type MacroDefinition,
  type ParameterUse,
  quoteName,
  type Range,
  readSource,
  type Source,
  subqueriesIn,
  tokenIndexAt,
} from "@lakehouse/sql";
import { denied, findSchema, mayRead, mayWrite, owns, seesSchema } from "../governance/access.ts";
import { validName } from "../governance/names.ts";
import { refuseOnMount } from "../governance/remotes.ts";
import { isTemporary } from "../governance/temporary.ts";
import type { Scope } from "../guard/expansion.ts";
import { inspectConstant, outlineOf } from "../guard/inspect.ts";
import { macroPlace, storedMacroSql } from "../guard/macro-definition.ts";
import { isBuiltIn, macroCalls, requireClosed } from "../guard/macros.ts";
import { fullName, type Place, placesNamed, tableNotFound } from "../guard/resolve.ts";
import { isZoned, needsUtc } from "../guard/time-zone.ts";
import { resolveType } from "./columns.ts";
import { definition, nothingToDo, type Request, type WriteDecision } from "./decision.ts";
import { engineName, schemaAndName, targetOf } from "./targets.ts";

const invalid = (message: string, hint?: string): LakehouseError =>
  new LakehouseError("INVALID_STATEMENT", message, { hint });

/** The parser takes these for columns. */
const valueWords = [
  "current_catalog",
  "current_date",
  "current_time",
  "current_timestamp",
  "localtime",
  "localtimestamp",
];

export async function decideMacro(request: Request, statement: MacroDefinition): Promise<WriteDecision> {
  const { context, caller } = request;
  const [schemaName, name] = schemaAndName(request, statement.name.parts);
  const schema = findSchema(context.project, schemaName, (each) => seesSchema(caller, each));
  refuseOnMount(schema);
  if (!mayWrite(caller, schema) || isTemporary(schema))
    throw denied(
      `You may not create or drop macros in the schema "${schema.name}".`,
      "Its owner can grant write on the schema.",
    );
  const place = macroPlace(context, schema, name);
  const decided = (sql: string, stored?: string): WriteDecision => ({
    steps: [definition(sql)],
    targets: [targetOf(place)],
    intent: { macro: { schema: schema.name, name, sql: stored } },
  });
  if (statement.kind === "dropMacro") {
    if (place.relation) return decided(`DROP VIEW ${engineName(request, place)}`);
    if (statement.missingOk) return nothingToDo;
    throw new LakehouseError("NOT_FOUND", `There is no macro ${fullName(place)}.`);
  }
  if (place.relation && statement.ifExists === "skip") return nothingToDo;
  if (place.relation && statement.ifExists === "fail")
    throw new LakehouseError("ALREADY_EXISTS", `There is already a macro ${fullName(place)}.`);
  if (isBuiltIn(validName("macro", name)))
    throw invalid(`"${name}" is a built-in function, so no macro can have that name.`);

  if (isZoned(request.expansion)) throw needsUtc("A macro");
  const scope = { ...request.scope, searchPath: [...new Set([schema.name, ...request.scope.searchPath])] };
  const macro = await resolveMacro(request, place, statement, scope);
  const stored = { ...macro, authorId: (owns(caller, schema) && schema.ownerId) || caller.id };
  for (const read of (await requireClosed(context, place, stored, scope)).read) request.expansion.read.add(read);
  const sql = storedMacroSql(stored);
  return decided(`CREATE OR REPLACE VIEW ${engineName(request, place)} AS ${sql}`, sql);
}

async function resolveMacro(request: Request, place: Place, given: Macro<Range>, scope: Scope) {
  const { context, source } = request;
  const { isTable } = given;
  const names = given.parameters.map(({ name }) => name);
  const written = readSource(source.text.slice(given.body.start, given.body.end));
  if (written.tokens.some(({ kind }) => kind === "parameter"))
    throw invalid("A macro can't hold a parameter of the request.");
  const repeated = names.find((name, at) => names.indexOf(name) < at || boundNames(written).has(name));
  if (repeated) throw invalid(`The name "${repeated}" is given twice, as a parameter or a lambda's.`);
  const parameters = await Array.fromAsync(given.parameters, async ({ name, type, default: value }) => ({
    name,
    type: type && (await resolveType(request, name, type)),
    default: value && (await inspectConstant(context, source, value, "A default")).text,
  }));
  const opening = isTable ? "" : "SELECT ";
  const query = await withSchemas(request, place, readSource(opening + written.text), scope);
  const body = query.text.slice(opening.length);
  const uses = await context.parser.columnUses(query.text);
  const hasTables = isTable || subqueriesIn(query).length > 0;
  const known = new Set([...names, ...boundNames(query), ...identityNames, ...valueWords]);
  const taken = uses.flatMap(({ parts: [first = ""], offset }): ParameterUse[] => {
    const name = foldName(first);
    const token = query.tokens[tokenIndexAt(query, offset ?? -1)];
    // The parser adds names of its own to a list comprehension.
    const isFree = !first || (!known.has(name) && foldName(token?.value ?? "") === name && !body.includes("->"));
    // Binding the body would tell too, unless it fails first for want of an argument's type.
    if (isFree && !hasTables)
      throw invalid(`A macro takes columns only as its arguments${first && `, and "${first}" is none`}.`);
    if (!names.includes(name)) return [];
    if (foldName(token?.value ?? "") !== name || !token)
      throw invalid(`The parameter "${name}" can't stand where it does.`);
    return [{ name, start: token.start - opening.length, end: token.end - opening.length }];
  });
  // The parser copies some parts of a tree, such as the operand of a CASE.
  return { parameters, body, isTable, uses: [...new Map(taken.map((use) => [use.start, use])).values()] };
}

/** Names the schema of each table and macro, so that no caller's path or CTE can stand in for one. */
async function withSchemas({ context, caller }: Request, own: Place, query: Source, scope: Scope): Promise<Source> {
  const outline = await outlineOf(context, query, [{ start: 0, end: query.text.length }]);
  const tables = outline.relations.flatMap(({ parts, offset }) => {
    const place = placesNamed(context, parts, scope.searchPath).find(
      ({ relation, schema, name }) => relation && mayRead(caller, schema, name),
    );
    if (place && isTemporary(place.schema)) throw invalid("A macro can't read a temporary table or view.");
    if (!place && parts.length === 1) throw tableNotFound(context, caller, parts);
    return place && parts.length === 1 ? insertAt(offset, `${quoteName(place.schema.name)}.`) : [];
  });
  const macros = macroCalls(context, query, outline, scope).flatMap(({ call: { name }, place }) => {
    if (fullName(place) === fullName(own)) throw invalid("A macro can't call itself.");
    return name.parts.length === 1 ? insertAt(name.start, `${quoteName(place.schema.name)}.`) : [];
  });
  return readSource(edited(query.text, [...tables, ...macros]));
}
