/** Finds the calls of `table_changes` in a statement, and works out the table and the versions that each names. */
import type { Snapshot } from "@lakehouse/ducklake";
import { Cursor, errorAt, foldName, type Outline, type Range, type Source, tokenIndexAt } from "@lakehouse/sql";
import type { Expansion, Scope } from "./expansion.ts";
import { changesFunction, inspectConstant, traced } from "./inspect.ts";
import { requireZoneFreePoint, snapshotAt } from "./point-in-time.ts";

export interface ChangeCall extends Range {
  parts: string[];
  from: Snapshot;
  to: Snapshot;
  aliased?: boolean;
}

const usage = "Write table_changes('schema.table', from) or table_changes('schema.table', from, to).";

export function hasParameterInChanges({ tokens }: Source): boolean {
  return (
    tokens.some(({ kind }) => kind === "parameter") && tokens.some(({ value }) => foldName(value) === changesFunction)
  );
}

export async function changeCalls(
  expansion: Expansion,
  source: Source,
  { tableFunctions }: Outline,
  scope: Scope,
): Promise<ChangeCall[]> {
  const uses = tableFunctions.filter(({ name }) => name === changesFunction);
  return Array.fromAsync(
    uses.toSorted((a, b) => (a.offset ?? -1) - (b.offset ?? -1)),
    async ({ offset = -1, aliased }) => ({ ...(await callAt(expansion, source, offset, scope)), aliased }),
  );
}

async function callAt(expansion: Expansion, source: Source, offset: number, scope: Scope): Promise<ChangeCall> {
  const { context } = expansion;
  const refuse = (start: number, message: string, hint = usage) =>
    errorAt(source.text, Math.max(start, 0), "INVALID_STATEMENT", message, hint);
  if (!scope.isCallers || scope.trail.length > 0) {
    const message = "Only a statement that you send can call table_changes.";
    const hint = "A view, a materialized view, a policy and a share can't.";
    throw errorAt(source.text, Math.max(offset, 0), "STATEMENT_NOT_ALLOWED", message, hint);
  }
  const first = tokenIndexAt(source, offset);
  if (first < 0) throw refuse(offset, "The guard can't find where table_changes stands.");
  const cursor = new Cursor(source, first + 1);
  const [name, from, to, ...rest] = cursor.sees("( )") ? [] : cursor.row();
  if (!name || !from || rest.length > 0) throw refuse(offset, "table_changes takes a table and one or two versions.");
  const named = [name, from, to].find((each) => each && isNamed(source, each));
  if (named) throw refuse(named.start, "table_changes takes its arguments by position.");
  if (cursor.sees("with ordinality")) throw refuse(cursor.offset, "table_changes takes no WITH ORDINALITY.");

  async function textOf(argument: Range): Promise<string | null> {
    const { text } = await inspectConstant(context, source, argument, "An argument of table_changes");
    return traced(source, [], context.parser.evaluate(`CAST((${text}) AS VARCHAR)`));
  }

  const newest = await statementSnapshot(expansion, scope);
  /** Undefined for a parameter that has no value yet. */
  async function versionOf(value: Range): Promise<Snapshot | undefined> {
    const text = await textOf(value);
    // A client may ask for a statement's columns before it has given its parameters.
    if (text === null && (scope.wantsColumns || expansion.usesNullRows)) return undefined;
    if (text === null) throw refuse(value.start, "A version can't be NULL.", "To start from the beginning, give 0.");
    const point = { unit: /^-?\d+$/.test(text) ? "version" : "timestamp", value } as const;
    const snapshot = await snapshotAt(context, source, point);
    await requireZoneFreePoint(expansion, source, point);
    // A time means the newest version that the statement can see.
    return point.unit === "timestamp" && snapshot.id > newest.id ? newest : snapshot;
  }

  const parts = nameIn((await textOf(name)) ?? "");
  if (parts.length < 2) throw refuse(name.start, "table_changes needs a table's name with its schema, as text.");
  const start = await versionOf(from);
  const end = to ? await versionOf(to) : newest;
  const range = start && end ? { from: start, to: end } : { from: end ?? newest, to: end ?? newest };
  if (range.from.id > range.to.id)
    throw refuse(from.start, `The first version, ${range.from.id}, is after the last, ${range.to.id}.`);
  return { ...cursor.rangeFrom(first), parts, ...range };
}

/** The one at which a read sees all of its tables and which it reports, so that a consumer can go on from there. */
async function statementSnapshot(expansion: Expansion, { at }: Scope): Promise<Snapshot> {
  const { past, session } = expansion.context;
  const given = at ?? session?.snapshot ?? expansion.feedsEnd;
  if (given) return given;
  const newest = (await past.byId((await past.newest()).id)) as Snapshot;
  expansion.feedsEnd = newest;
  // A write must see what its target holds once it has the lock.
  if (!expansion.stores) expansion.snapshot = newest;
  return newest;
}

function isNamed(source: Source, { start }: Range): boolean {
  const cursor = new Cursor(source, tokenIndexAt(source, start) + 1);
  return cursor.sees(": =", "= >");
}

/** Empty unless the text is a dotted name. */
function nameIn(text: string): string[] {
  const parts = text.split(".").map((part) => /^(?:(\w+)|"(\w+)")$/.exec(part.trim())?.slice(1).join(""));
  return parts.every((part) => part !== undefined) ? parts : [];
}
