/** What would make a table quicker to read. Pure. */
import { AdviceKind } from "@lakehouse/proto/v1";
import { type Files, hasManyDeleted } from "./files.ts";

export interface Cost {
  column: string;
  filesOpened: number;
  filters: number;
}

export interface Advice {
  kind: AdviceKind;
  column?: string;
  reason: string;
}

const manySmallFiles = 4;

/** `costs` has the columns that the table could be clustered by. `key` is its first clustering column, if any. */
export function advise(files: Files & { mergeable: number }, costs: Cost[], key: string | undefined): Advice[] {
  const current = costs.find(({ column }) => column === key);
  // Even after clustering, a look-up opens one file in each partition.
  const isDear = ({ filesOpened }: Cost): boolean => filesOpened >= 2 * files.partitions;
  const [best] = costs
    .filter((cost) => isDear(cost) && cost.filters > (current?.filters ?? 0))
    .sort((a, b) => b.filters * b.filesOpened - a.filters * a.filesOpened);
  const opens = ({ column, filesOpened }: Cost) =>
    `look-up on "${column}" opens ${filesOpened} of ${files.count} files`;
  const advice: Advice[] = [];

  // Don't advise clustering if a more often filtered column prunes well now: it would lose its insertion order.
  const prunesWell = (cost: Cost): boolean => cost.filesOpened < files.count / 2 && !isDear(cost);
  if (best && !costs.some((cost) => cost.filters > best.filters && prunesWell(cost))) {
    const statements = best.filters === 1 ? "1 statement" : `${best.filters} statements`;
    const reason = `A ${opens(best)}, and ${statements} filtered on it in the last week.`;
    advice.push({ kind: AdviceKind.CLUSTER, column: best.column, reason });
  }
  if (files.misplaced > 0) {
    const reason = `${files.misplaced} of ${files.count} files were written under another partitioning.`;
    return [...advice, { kind: AdviceKind.REWRITE, reason }];
  }
  const hasManySmall = files.mergeable >= manySmallFiles;
  if (current && files.unclustered > 0 && (isDear(current) || hasManySmall)) {
    advice.push({ kind: AdviceKind.REWRITE, reason: `Files were added since it was clustered: a ${opens(current)}.` });
  } else if (!current && hasManySmall) {
    advice.push({ kind: AdviceKind.COMPACT, reason: `Many of its ${files.count} files are small enough to merge.` });
  } else if (hasManyDeleted(files)) {
    const kind = current ? AdviceKind.REWRITE : AdviceKind.COMPACT;
    advice.push({ kind, reason: `Its files hold ${files.deletedRows} deleted rows.` });
  }
  return advice;
}
