/** COPY FROM STDIN is planned twice: for its columns before the rows come, and as a write once they are staged. */
import type { CopyIn, SqlWork } from "@lakehouse/proto/internal";
import { copyTarget, decideCopy, insertFor } from "../decide/copy.ts";
import { classify } from "../decide/decide.ts";
import type { Work } from "../service/index.ts";

/** `plain` is the work that its text would be by itself. */
export function copyWork(work: SqlWork, copy: CopyIn, plain: Work): Work {
  return {
    known: plain.known,
    prepare(caller, facts) {
      if (copy.stagingId) {
        facts.action = "lakehouse.statement.write";
        const insert = classify({ text: insertFor(copy) });
        return { statement: insert.statement, decide: (asker) => decideCopy(asker, work, copy, insert) };
      }
      const description = plain.prepare(caller, facts);
      return {
        ...description,
        decide(asker) {
          // Whoever may not write there is refused before sending a row.
          copyTarget(asker, work, copy);
          return description.decide(asker);
        },
      };
    },
  };
}
