/** Turns a version or a timestamp into a snapshot when a statement is planned, so that the guard knows what it reads. */
import type { Snapshot } from "@lakehouse/ducklake";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { Cursor, errorAt, type PointInTime, type Range, type Source } from "@lakehouse/sql";
import type { ProjectContext } from "./context.ts";
import type { Expansion } from "./expansion.ts";
import { inspectConstant, traced } from "./inspect.ts";
import { requireZoneFree } from "./time-zone.ts";

/** Takes the `AT (…)` that follows a table's name and alias. */
export function takeAtClause(cursor: Cursor): PointInTime & Range {
  if (!cursor.sees("at (")) cursor.fragment("an alias", "at ( version", "at ( timestamp");
  const first = cursor.index;
  cursor.expect("at");
  const point = cursor.bracketed((): PointInTime => {
    const unit = cursor.sees("version") ? "version" : "timestamp";
    cursor.expect("version = >", "timestamp = >");
    return { unit, value: cursor.fragment(`a ${unit}`) };
  });
  return { ...point, ...cursor.rangeFrom(first) };
}

/** Whether a parameter stands inside an `AT (…)`. */
export function hasParameterInAt(source: Source): boolean {
  const parameters = source.tokens.filter((token) => token.kind === "parameter");
  if (parameters.length === 0) return false;
  return source.tokens.some((token, index) => {
    const cursor = token.value === "at" ? new Cursor(source, index) : undefined;
    if (!cursor?.sees("at ( version = >", "at ( timestamp = >")) return false;
    const { start, end } = takeAtClause(cursor);
    return parameters.some((parameter) => parameter.start > start && parameter.end < end);
  });
}

export async function keptSnapshot(context: ProjectContext, id: number): Promise<Snapshot> {
  const snapshot = await context.past.byId(id);
  if (!snapshot) throw new LakehouseError("VERSION_NOT_FOUND", `Version ${id} is no longer kept.`);
  return snapshot;
}

export async function snapshotAt(
  context: ProjectContext,
  source: Source,
  { unit, value }: PointInTime,
): Promise<Snapshot> {
  const { text } = await inspectConstant(context, source, value, `A ${unit}`);
  const expression = unit === "version" ? `CAST((${text}) AS BIGINT)` : `epoch_us(CAST((${text}) AS TIMESTAMPTZ))`;
  const number = await traced(source, [], context.parser.evaluate(expression));
  const lookUp = (given: string): Promise<Snapshot | undefined> =>
    unit === "timestamp"
      ? context.past.atTime(given)
      : context.past.byId(Math.min(Math.max(Number(given), -1), Number.MAX_SAFE_INTEGER));
  const snapshot = number === null ? undefined : await lookUp(number);
  if (snapshot) return snapshot;
  const expired = unit === "version" && Number(number) > 0 && Number(number) < (await context.past.newest()).id;
  const missing = expired ? `Version ${number} is no longer kept.` : `There is no version ${number}.`;
  const message = unit === "version" ? missing : "The project has no version as old as that.";
  throw errorAt(source.text, value.start, "VERSION_NOT_FOUND", message, "DESCRIBE HISTORY lists a table's versions.");
}

/** Call it after `snapshotAt`, which has guarded the expression. */
export async function requireZoneFreePoint(
  expansion: Expansion,
  { text }: Source,
  { unit, value }: PointInTime,
): Promise<void> {
  const type = unit === "version" ? "BIGINT" : "TIMESTAMPTZ";
  await requireZoneFree(
    expansion,
    "A point in the past",
    `SELECT CAST((${text.slice(value.start, value.end)}) AS ${type})`,
  );
}
