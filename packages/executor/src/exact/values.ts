/** Wraps a write's values in conversions to stand-ins. Once DuckLake has altered a value, no file shows that it did. */

import { EngineError, isEngineError } from "@lakehouse/engine";
import { mayHold, toStandIns } from "@lakehouse/engine/faults";
import {
  applyEdits,
  type Conversion,
  Cursor,
  conversionEdits,
  type Edit,
  inlineParameters,
  is,
  parseWrite,
  placeholders,
  queryByName,
  quoteName,
  type Range,
  type Source,
  sourceOf,
  sourceOffset,
  splice,
  type WrittenColumn,
} from "@lakehouse/sql";
import type { Checkout } from "../engines.ts";
import { requireStandIns, standInsOf } from "./tries.ts";

/** What a value of this type must pass through before it is sorted or written. */
function conversionFor(checkout: Checkout, type: string): Conversion | undefined {
  if (mayHold(type, "variant")) requireStandIns(checkout, "variant");
  return toStandIns(type, standInsOf(checkout));
}

export function converted(checkout: Checkout, type: string, reference: string): string {
  const value = `CAST(${reference} AS ${type})`;
  return conversionFor(checkout, type)?.(value) ?? value;
}

export async function columnsOf(checkout: Checkout, table: string): Promise<WrittenColumn[]> {
  const described = await checkout.engine.query(`DESCRIBE ${table}`, {}, checkout.signal);
  return described.map(([name, type, , , defaultSql]) => ({
    name: String(name),
    type: String(type),
    default: defaultSql === null ? null : String(defaultSql),
    convert: conversionFor(checkout, String(type)),
  }));
}

/** Runs a write that is known to bind, and gives its count of rows. An error's offset is one in `text`, or none. */
export async function changeExactly(checkout: Checkout, text: string): Promise<number> {
  const { engine, parameters, signal } = checkout;
  const exact = splice(text, applyEdits({ start: 0, end: text.length }, await editsFor(checkout, sourceOf(text))));
  try {
    return Number((await engine.query(exact.text, parameters, signal))[0]?.[0]);
  } catch (error) {
    if (!isEngineError(error) || error.offset === undefined) throw error;
    // A cast that was added fails for the value that follows it.
    const next = exact.spans.find(({ offset }) => offset > (error.offset ?? 0));
    const offset = sourceOffset(exact.spans, error.offset) ?? next?.sourceOffset;
    throw new EngineError({ type: error.type, message: error.message, offset });
  }
}

async function editsFor(checkout: Checkout, source: Source): Promise<Edit[]> {
  // A joined DELETE counts its table's rows by queries, which write nothing.
  if (is(source.tokens[0], "select")) return [];
  const write = parseWrite(new Cursor(source));
  if (write.kind === "delete" || write.kind === "truncate") return [];
  const columns = await columnsOf(checkout, quoteName(...write.target.parts));
  if (!columns.some(({ convert }) => convert)) return [];
  const supplied = queryByName(source, write) ? await suppliedColumns(checkout, source) : [];
  const isPlain = isPlainNumber(checkout, source);
  const isExempt = (value: Range, { type }: WrittenColumn): boolean => /^(FLOAT|DOUBLE)$/.test(type) && isPlain(value);
  return conversionEdits(source, write, { columns, supplied, isExempt });
}

async function suppliedColumns({ engine, parameters, signal }: Checkout, { text }: Source): Promise<string[]> {
  const source = sourceOf(inlineParameters(text, parameters));
  const query = queryByName(source, parseWrite(new Cursor(source)));
  return query ? (await engine.describe(query.text, {}, signal)).map(({ name }) => name) : [];
}

/** Binding a conversion for each of many constants would take longer than the insert, and most numbers plainly need none. */
function isPlainNumber({ parameters }: Checkout, { text, tokens }: Source): (value: Range) => boolean {
  const names = new Map(placeholders(tokens).map(([{ start, end }, name]) => [`${start} ${end}`, name]));
  return ({ start, end }) => {
    const name = names.get(`${start} ${end}`);
    const number = Number(name === undefined ? text.slice(start, end) : parameters[name]);
    // A tiny number may round to a negative zero, or to its stand-in.
    return Object.is(number, 0) || Math.abs(number) > 1e-30;
  };
}
