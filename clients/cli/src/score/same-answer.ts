/** Whether a draft's result answers a question as the right query's does. Pure. */
import type { JsonValue } from "@bufbuild/protobuf";

type Rows = JsonValue[][];

/** Numbers count to the cent, whatever their type, and a midnight as its day. */
function plain(value: JsonValue | undefined): string {
  if (typeof value === "number" || (typeof value === "string" && /^-?\d+\.\d+$/.test(value)))
    return String(Number(Number(value).toFixed(2)));
  return typeof value === "string" ? value.replace(/ 00:00:00$/, "") : JSON.stringify(value);
}

/** Columns may have any name and order, and the draft may have more of them. */
export function sameAnswer(right: Rows, drafted: Rows, ordered: boolean): boolean {
  const spell = (rows: Rows, columns: number[]): string => {
    const lines = rows.map((row) => JSON.stringify(columns.map((column) => plain(row[column]))));
    return (ordered ? lines : lines.sort()).join();
  };
  /** Whether the right result's first columns are the `chosen` ones of the draft's, and the rest can be found too. */
  const fits = (chosen: number[]): boolean =>
    spell(right, [...chosen.keys()]) === spell(drafted, chosen) &&
    (chosen.length === (right[0]?.length ?? 0) ||
      [...(drafted[0]?.keys() ?? [])].some((column) => !chosen.includes(column) && fits([...chosen, column])));
  return fits([]);
}
