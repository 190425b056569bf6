/** Asks Lakehouse's wire and a real Postgres the same, and says whether they agree. */
import type pg from "pg";

export type Outcome =
  | { names: string[]; types: number[]; rows: (string | null)[][]; count: number | null }
  | { code: string; message: string };

/** `refused`: only Postgres answers. `own`: only Lakehouse does, since Postgres doesn't know the syntax or the function. */
export type Verdict = "same" | "refused" | "own" | "different";

const asText = { getTypeParser: () => (text: string) => text };

export function outcomeOf(client: pg.Client, text: string, values?: unknown[]): Promise<Outcome> {
  return client.query({ text, values, rowMode: "array", types: asText as never }).then(
    ({ fields, rows, rowCount }) => ({
      names: fields.map(({ name }) => name),
      types: fields.map(({ dataTypeID }) => dataTypeID),
      rows,
      count: rowCount,
    }),
    ({ code, message }) => ({ code, message }),
  );
}

const [float4, float8, numeric] = [700, 701, 1700];
const elements: Record<number, number> = { 1021: float4, 1022: float8, 1231: numeric };

/** Numerics are compared by value. Floats, and numerics that we give 15 digits of, may differ by one in the last of those. */
function isSameValue(ours: string | null, theirs: string | null, type: number): boolean {
  if (ours === theirs) return true;
  if (ours === null || theirs === null) return false;
  const element = elements[type];
  if (element) {
    const [mine, others] = [ours, theirs].map((text) => text.slice(1, -1).split(","));
    return mine.length === others.length && mine.every((item, at) => isSameValue(item, others[at], element));
  }
  if (![float4, float8, numeric].includes(type)) return false;
  const plain = (text: string) => (text.includes(".") ? text.replace(/\.?0*$/, "") : text);
  const digits = plain(ours).replace(/^[-0.]+|\.|0+$/g, "").length;
  if (type === numeric && digits > 15) return plain(ours) === plain(theirs);
  const [a, b] = [Number(ours), Number(theirs)];
  return Math.abs(a - b) <= Math.abs(b) * (type === float4 ? 1e-6 : 1e-14);
}

export function verdictOn(ours: Outcome, theirs: Outcome, isOrdered = true): Verdict {
  if ("code" in ours) return ours.code.startsWith("XX") ? "different" : "code" in theirs ? "same" : "refused";
  if ("code" in theirs) return /^(42|0A)/.test(theirs.code) ? "own" : "different";
  const key = (row: (string | null)[]) =>
    JSON.stringify(
      row.map((cell, at) =>
        cell !== null && [float4, float8, numeric].includes(theirs.types[at]) ? Number(cell).toPrecision(5) : cell,
      ),
    );
  const [mine, others] = [ours.rows, theirs.rows].map((rows) =>
    isOrdered ? rows : rows.toSorted((a, b) => (key(a) < key(b) ? -1 : 1)),
  );
  const isSame =
    JSON.stringify([ours.names, ours.types, ours.count]) ===
      JSON.stringify([theirs.names, theirs.types, theirs.count]) &&
    mine.every((row, at) => row.every((cell, place) => isSameValue(cell, others[at][place], theirs.types[place])));
  return isSame ? "same" : "different";
}
