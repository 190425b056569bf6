/** The survey stops at a column's first bad value. Once a file is refused, this counts all of them, and shows more. */
import { FileRefusal, type Finding } from "@lakehouse/delimited";
import type { Wanted } from "./candidates.ts";
import type { SourceColumn } from "./column.ts";
import type { Reading } from "./reading.ts";
import { type Aggregate, cellSql, toCell } from "./survey.ts";
import { misfit } from "./verdict.ts";

export interface Unfit {
  column: SourceColumn;
  wanted: Wanted;
  candidates: Reading[];
}

const findingsPerColumn = 20;

/** Each column is judged by the reading that takes the most of its values. */
export async function withEveryMisfit(
  refusal: FileRefusal,
  columns: Unfit[],
  aggregate: Aggregate,
): Promise<FileRefusal> {
  const rivals = columns.flatMap((unfit) =>
    unfit.candidates
      .filter((reading) => !reading.empty && !reading.unfit && !reading.sizing)
      .map(({ convert }) => ({
        unfit,
        fails: `(${unfit.column.trimmed} IS NOT NULL AND (${convert(unfit.column)}) IS NULL)`,
      })),
  );
  if (rivals.length === 0) return refusal;
  const counts = await aggregate(rivals.map(({ fails }) => `count(*) FILTER (${fails})`));
  const counted = rivals.map((rival, index) => ({ ...rival, count: Number(counts[index]) }));
  const worst = [...Map.groupBy(counted, ({ unfit }) => unfit).values()]
    .map((own) => own.reduce((best, rival) => (rival.count < best.count ? rival : best)))
    .filter(({ count }) => count > 0);
  if (worst.length === 0) return refusal;

  const [rowCount, ...cells] = await aggregate([
    `count(*) FILTER (${worst.map(({ fails }) => fails).join(" OR ")})`,
    ...worst.map(({ unfit, fails }) => `min(${cellSql(unfit.column)}, ${findingsPerColumn}) FILTER (${fails})`),
  ]);
  const found = worst.flatMap(({ unfit }, index): Finding[] =>
    (cells[index] as string[]).map((text) => ({
      ...toCell(text),
      column: unfit.column.header,
      reason: misfit(unfit.wanted).reason,
    })),
  );
  const isKnown = ({ line, column }: Finding): boolean =>
    refusal.findings.some((each) => each.line === line && each.column === column);
  return new FileRefusal(
    [...refusal.findings, ...found.filter((each) => !isKnown(each))],
    refusal.hint,
    Number(rowCount),
  );
}
