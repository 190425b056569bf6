/** Replaces each call of a macro by its body. The guard then reads the text as it would any other, for the same caller. */
import { allowedFunctions, allowedTableFunctions } from "@lakehouse/engine";
import { LakehouseError } from "@lakehouse/runtime/errors";
import {
  argumentsOf,
  type Call,
  callAt,
  type Edit,
  edited,
  errorAt,
  foldName,
  is,
  type Outline,
  type Piece,
  quoteName,
  readSource,
  type Source,
  substitute,
} from "@lakehouse/sql";
import { mayRead } from "../governance/access.ts";
import { actorById } from "../governance/actors.ts";
import type { Actor } from "../governance/state.ts";
import { keepNames } from "./column-names.ts";
import type { ProjectContext } from "./context.ts";
import { Expansion, nobody, type Scope } from "./expansion.ts";
import { outlineOf, ownPrefix } from "./inspect.ts";
import { macroOf, macroPlace, type StoredMacro } from "./macro-definition.ts";
import { hasOwnerRights } from "./relation.ts";
import { fullName, type Place, withinProject } from "./resolve.ts";
import { rewriteStored } from "./rewrite.ts";
import { contextFor } from "./session.ts";
import { isZoned, needsUtc } from "./time-zone.ts";
import { isRefusal } from "./view.ts";

const maxCalls = 1000;
const maxDepth = 50;

export interface Expanded {
  source: Source;
  /** It has the macros' authors too, since each could change what the text does. */
  scope: Scope;
}

interface Found {
  call: Call;
  place: Place;
  macro: StoredMacro;
  isTable: boolean;
}

export const whole = ({ text }: Source): Piece[] => [{ start: 0, end: text.length }];

export const isBuiltIn = (name: string): boolean => allowedFunctions.has(name) || allowedTableFunctions.has(name);

/** A quick test that spares most statements the parser. */
export function mayCallMacro({ shape }: ProjectContext, { tokens }: Source): boolean {
  const macros = [...shape.schemas.values()].flatMap(({ macros = [] }) => macros);
  return (
    macros.length > 0 &&
    tokens.some(({ value }, at) => tokens[at + 1]?.value === "(" && macros.some((each) => each.has(foldName(value))))
  );
}

/** `piecesOf` gives a query that has all of a source's expressions. The source comes back as it is if it calls no macro. */
export async function expandMacros(
  expansion: Expansion,
  given: Source,
  scope: Scope,
  piecesOf: (source: Source) => Piece[] = whole,
): Promise<Expanded> {
  const context = contextFor(expansion.context, scope);
  const authors = new Map<string, Actor>();
  let source = given;
  for (let calls = 0, depth = 0; mayCallMacro(context, source); depth++) {
    const outline = await outlineOf(context, source, piecesOf(source));
    // A call in another's arguments is left for the next round.
    const found = macroCalls(context, source, outline, scope).filter(({ call }, _, all) =>
      all.every((other) => other.call.whole.start >= call.whole.start || other.call.whole.end < call.whole.end),
    );
    if (found.length === 0) break;
    // What its body does with a time depends on its arguments' types, so it can't be judged by itself.
    if (isZoned(expansion)) throw needsUtc("A macro");
    if (calls + found.length > maxCalls || depth >= maxDepth) {
      throw new LakehouseError(
        "STATEMENT_TOO_LARGE",
        "The statement is past the limit of 1,000 calls of macros, 50 deep.",
        {
          hint: "A macro can't call itself.",
        },
      );
    }
    for (const { place, macro } of new Map(found.map((each) => [each.macro, each])).values()) {
      if (!expansion.usesNullRows && depth === 0) await requireClosed(context, place, macro, scope);
      expansion.influences.views.push(JSON.stringify(macro));
      authors.set(macro.authorId, actorById(context.governance, macro.authorId) ?? nobody);
    }
    const edits = found.map((each) => callEdit(source, each, `${ownPrefix}m${calls++}`));
    const isOutside = ({ start }: Edit): boolean => edits.every((edit) => start <= edit.start || start >= edit.end);
    source = readSource(edited(source.text, [...keepNames(source, outline).filter(isOutside), ...edits]));
  }
  if (source === given) return { source, scope };
  const view = scope.view && { ...scope.view, coauthors: [...authors.values()] };
  return { source, scope: { ...scope, view, authors: [...(scope.authors ?? []), ...authors.values()] } };
}

/** A macro that the reader may not call is left as it is, and so is refused as a missing function is. */
export function macroCalls(context: ProjectContext, source: Source, outline: Outline, scope: Scope): Found[] {
  const uses = [
    ...outline.functions.map((use) => ({ ...use, isTable: false })),
    ...outline.tableFunctions.map((use) => ({ ...use, isTable: true })),
  ];
  return uses.flatMap(({ name: given, offset, isTable }) => {
    const call = isBuiltIn(given) || offset === undefined ? undefined : callAt(source, offset);
    const [name = "", schemaName, other] = withinProject(context, call?.name.parts ?? [], 2).reverse();
    const place = (schemaName === undefined ? scope.searchPath : [schemaName])
      .flatMap((each) => context.project.schemas.get(each) ?? [])
      .map((schema) => macroPlace(context, schema, name))
      .find((each) => each.relation && (mayRead(scope.reader, each.schema) || hasOwnerRights(scope, each)));
    const macro = macroOf(place?.relation);
    return call && place && macro && !other ? { call, place, macro, isTable } : [];
  });
}

function callEdit(source: Source, { call, place, macro, isTable }: Found, alias: string): Edit {
  if (macro.isTable !== isTable) {
    const message = `${fullName(place)} gives ${macro.isTable ? "a table, so it stands only" : "a value, so it can't stand"} in FROM.`;
    throw errorAt(source.text, call.whole.start, "INVALID_STATEMENT", message);
  }
  if (call.clause && !isTable) {
    const message = `${fullName(place)} is a macro, so it takes no ${call.clause}.`;
    throw errorAt(source.text, call.whole.start, "INVALID_STATEMENT", message, "Put that in its body.");
  }
  const given = substitute(macro, macro.uses, argumentsOf(source, call, macro), alias);
  const isPosition =
    call.isKey && readSource(given).tokens.every((token) => token.kind === "number" || is(token, "(", ")", "-"));
  const sql = isPosition ? `(${given} + 0)` : given;
  const named = isTable && !call.hasAlias ? ` AS ${quoteName(call.name.parts.at(-1) ?? "")}` : "";
  return { ...call.whole, text: ` ${sql}${named} ` };
}

/** The macro as a query, with NULL for each parameter that has no default. */
export function trialQuery(macro: StoredMacro): string {
  const values = macro.parameters.map(({ name, type, default: value = "NULL" }): [string, string] => [
    name,
    type ? `CAST((${value}) AS ${type})` : `(${value})`,
  ]);
  const sql = substitute(macro, macro.uses, new Map(values), `${ownPrefix}trial`);
  return macro.isTable ? `FROM ${sql}` : `SELECT ${sql}`;
}

/** Binds the body by itself. A name that its own tables lack would otherwise mean a column of the caller's. */
export async function requireClosed(
  context: ProjectContext,
  place: Place,
  macro: StoredMacro,
  scope: Scope,
): Promise<Expansion> {
  const trial = new Expansion(context, "trial");
  const expanded = await expandMacros(trial, readSource(trialQuery(macro)), scope);
  const query = await rewriteStored(trial, expanded.source.text, expanded.scope);
  // Without its arguments' types, it may fail to bind for other reasons too.
  await context.parser.describe(trial.complete(`FROM (${query})`)).catch((error) => {
    if (!isRefusal(error)) throw error;
    if (!/^Referenced (column|table)/.test(error.message)) return;
    throw new LakehouseError("INVALID_STATEMENT", `In the macro ${fullName(place)}: ${error.message}`);
  });
  return trial;
}
