/** Rewrites SQL so that every name in it is one that the guard resolved and authorised. The rest stays as written. */

import type { TableShape } from "@lakehouse/ducklake";
import { statisticsReaders } from "@lakehouse/engine";
import { changeTable, datasetView, systemTable } from "@lakehouse/plans";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Outline, Relation } from "@lakehouse/sql";
import {
  applyEdits,
  Cursor,
  describeWords,
  type Edit,
  edited,
  endangeredSpace,
  errorAt,
  foldName,
  insertAt,
  is,
  type Piece,
  positionIn,
  quoteName,
  type Range,
  readSource,
  type Source,
  type Spliced,
  splice,
  tokenIndexAt,
} from "@lakehouse/sql";
import { changeCalls } from "./change-calls.ts";
import { expandChanges } from "./change-feed.ts";
import { keepNames, requalifyColumns } from "./column-names.ts";
import { descriptionEdits } from "./descriptions.ts";
import type { Expansion, Scope } from "./expansion.ts";
import { changesFunction, inspect } from "./inspect.ts";
import { listingEdits } from "./listings.ts";
import { requireZoneFreePoint, snapshotAt, takeAtClause } from "./point-in-time.ts";
import { expandRelation, type Replacement, requireOwnListing } from "./relation.ts";

/** Parses `pieces` as one query, and gives the edits to `source` that replace each table name by what may be read. */
export async function rewrite(
  expansion: Expansion,
  source: Source,
  pieces: Piece[],
  scope: Scope,
): Promise<{ edits: Edit[]; outline: Outline }> {
  const outline = await inspect(expansion.context, source, pieces, true);
  expansion.influences.texts.push(source);
  if (!scope.inPolicy) expansion.queries.push(source);
  expansion.influences.listing ||= outline.hasListing;
  if (outline.hasListing) requireOwnListing(scope);
  const listings = outline.hasListing ? listingEdits(expansion, source, scope) : [];
  const edits = [...keepNames(source, outline), ...listings];
  // Before any table is read, since a feed decides the snapshot for all of them.
  for (const call of await changeCalls(expansion, source, outline, scope)) {
    const rows = `(FROM ${await expandChanges(expansion, call, scope)})`;
    edits.push({
      start: call.start,
      end: call.end,
      text: call.aliased ? ` ${rows} ` : ` ${rows} AS ${changesFunction} `,
    });
  }
  const requalified = new Map<number, Edit>();
  const bareTables = new Map<number | undefined, TableShape | undefined>();
  for (const relation of outline.relations.toSorted((a, b) => a.offset - b.offset)) {
    const cursor = cursorAt(source, relation);
    // These forms take a bare name, and no alias.
    const bare = is(cursor.peek(-1), "table", ...describeWords);
    const describes = bare && !is(cursor.peek(-1), "table", "summarize");
    const wordBefore = cursor.peek(-1)?.start;
    const inBrackets = is(cursor.peek(-1), "(") && is(cursor.peek(-2), "only");
    const name = takeName(cursor, relation);
    // `ONLY (name)` and `name *` mean just the name.
    cursor.accept(inBrackets ? ")" : "*");
    const aliasOffset = cursor.peek(-1)?.end ?? name.end;
    const at = relation.hasAt ? takeAtClause(cursor) : undefined;
    const snapshot = at ? await snapshotAt(expansion.context, source, at) : scope.at;
    if (at && scope.trail.length === 0) await requireZoneFreePoint(expansion, source, at);
    const expanded = await expandRelation(
      expansion,
      relation.parts,
      snapshot,
      describes ? { ...scope, describes } : scope,
      relation.columns,
    ).catch((error) => {
      throw error instanceof LakehouseError
        ? error.with({ position: positionIn(source.text, relation.offset) })
        : error;
    });
    const { sql, atClause, schema } = outline.mentionsFileName ? withoutVirtualColumns(expansion, expanded) : expanded;
    const { alias, columnEdits } = requalifyColumns(source, outline, relation, expansion.context.project.name, schema);
    // A lake table that is read as it is keeps its own name, and so do the columns that are qualified by it.
    const needsAlias = (atClause === undefined || !!expanded.inOtherCatalog) && !relation.aliased;
    if (needsAlias) for (const edit of columnEdits) requalified.set(edit.start, edit);
    if (bare && atClause !== undefined) bareTables.set(wordBefore, expansion.scans.at(-1)?.shape);
    edits.push({ ...name, text: ` ${sql} ` });
    if (needsAlias && !bare) edits.push(insertAt(aliasOffset, ` AS ${quoteName(alias)} `));
    if (at) edits.push({ ...at, text: `${atClause ?? ""} ` });
  }
  const descriptions = descriptionEdits(source, pieces, listings, bareTables);
  expansion.describes ||= descriptions.length > 0;
  return { edits: [...edits, ...requalified.values(), ...descriptions], outline };
}

/** The virtual column `filename` would show a path in storage. */
function withoutVirtualColumns(expansion: Expansion, replacement: Replacement): Replacement {
  const { sql, atClause, schema } = replacement;
  return atClause === undefined ? replacement : { sql: expansion.hoist(`FROM ${sql}${atClause}`), schema };
}

function cursorAt(source: Source, { offset, parts }: Relation): Cursor {
  const index = tokenIndexAt(source, offset);
  if (index < 0)
    throw new LakehouseError("STATEMENT_NOT_ALLOWED", `The guard can't find where "${parts.join(".")}" stands.`);
  return new Cursor(source, index);
}

/** The tokens must spell the name that DuckDB's parser saw there. */
function takeName(cursor: Cursor, { offset, parts }: Relation): Range {
  if (cursor.peek()?.kind === "string")
    throw cursor.refuse("A statement reads tables by name, and never files.", "Import the file into a table first.");
  const name = cursor.name();
  if (name.parts.map(foldName).join("\0") === parts.map(foldName).join("\0")) return name;
  throw errorAt(cursor.source.text, offset, "STATEMENT_NOT_ALLOWED", "The guard can't read this name.");
}

/** Rewrites SQL that catalog stores, such as a view's, into text for a CTE. */
export async function rewriteStored(expansion: Expansion, sql: string, scope: Scope): Promise<string> {
  const source = readSource(sql);
  const whole = { start: 0, end: source.text.length };
  const { edits } = await rewrite(expansion, source, [whole], scope);
  return edited(source.text, edits);
}

/** Makes the edits to a query or a write, and puts the expansion's CTEs at its head. */
export function assemble(
  expansion: Expansion,
  source: Source,
  range: Range,
  edits: Edit[],
  hasOwnCtes: boolean,
): Spliced {
  const hoisted = expansion.ctes.join(", ");
  const first = source.tokens.findIndex((token) => token.start >= range.start && !is(token, "("));
  if (!hoisted) return splice(source.text, applyEdits(range, edits));
  if (hasOwnCtes) {
    const cursor = new Cursor(source, first);
    cursor.expect("with");
    // A CTE may itself be named "recursive".
    if (!cursor.sees("recursive as", "recursive (")) cursor.accept("recursive");
    return splice(source.text, applyEdits(range, [insertAt(cursor.offset, ` ${hoisted}, `), ...edits]));
  }
  return splice(source.text, [`WITH ${hoisted} `, ...applyEdits(range, edits)]);
}

/** Rewrites one whole query. */
export async function rewriteQuery(expansion: Expansion, source: Source, range: Range, scope: Scope): Promise<Spliced> {
  const { edits, outline } = await rewrite(expansion, source, [range], scope);
  const sql = assemble(expansion, source, range, edits, outline.startsWithCtes);
  await verify(expansion, sql.text);
  return sql;
}

/**
 * Parses the text that will really run: it must name the tables that the guard put there, and no others. `earlier`
 * counts those that the expansion put into other queries.
 */
export async function verify(
  { context, scans, datasets, systemScans, changeScans, flags }: Expansion,
  query: string,
  earlier = { scans: 0, datasets: 0 },
): Promise<void> {
  const failed = (cause?: unknown): LakehouseError =>
    new LakehouseError("STATEMENT_NOT_ALLOWED", "The guard could not rewrite this statement safely.", { cause });
  const outline = await context.parser.outline(query).catch((error) => {
    throw error.reason === "SYNTAX_ERROR" ? failed(error) : (error.with?.({ position: undefined }) ?? error);
  });
  const named = outline.relations.map(({ parts }) => JSON.stringify(parts.map(foldName))).sort();
  const expected = [
    ...scans.slice(earlier.scans).map(({ catalog, schema, table }) => [catalog, schema, table]),
    ...datasets.map((_, index) => datasetView(index)).slice(earlier.datasets),
    ...systemScans.map((_, index) => systemTable(index)),
    ...changeScans.map((_, index) => changeTable(index)),
  ]
    .map((parts) => JSON.stringify(parts))
    .sort();
  const hasChanges = outline.tableFunctions.some(({ name }) => name === changesFunction);
  if (outline.hasListing || hasChanges || named.join() !== expected.join()) throw failed();
  // Each part was checked alone, but a string in one view could still change a string in a later policy.
  if (endangeredSpace(query) >= 0) throw failed();
  const reader = flags.restricted && outline.functions.find(({ name }) => statisticsReaders.has(name));
  if (reader)
    throw new LakehouseError(
      "STATEMENT_NOT_ALLOWED",
      `${reader.name} can't be used where a policy or a view hides data.`,
    );
}
