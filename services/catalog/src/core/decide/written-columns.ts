import { foldName, type Write } from "@lakehouse/sql";
import { fullName } from "../guard/resolve.ts";
import type { Request } from "./decision.ts";
import type { TablePlace } from "./targets.ts";

/** Notes the columns that a write uses besides those that its probe shows, which lacks its target. It goes by its words. */
export function noteWrittenColumns({ source, expansion }: Request, write: Write, target: TablePlace): void {
  const tokens = source.tokens.filter(({ kind }) => kind === "word" || kind === "quoted");
  const words = [...new Set(tokens.map(({ value }) => foldName(value)))];
  const own = target.relation.columns.map(({ name }) => foldName(name));
  const rowsStart = write.query?.start ?? 0;
  const listsColumns = tokens.some(
    ({ start, value }) => start >= write.target.end && start < rowsStart && own.includes(foldName(value)),
  );
  const takesAll = write.returning || write.kind === "merge" || (write.kind === "insert" && !listsColumns);
  expansion.columns.add(fullName(target), target.relation, takesAll ? undefined : words);
  if (write.kind !== "merge") return;
  // A merge can join by USING, and take its source's whole row.
  for (const relation of expansion.named) {
    const name = foldName(`${relation.schema.name}.${relation.name}`);
    if (expansion.columns.isNamed(name))
      expansion.columns.add(name, relation, write.wholeRows?.length ? undefined : words);
  }
}
