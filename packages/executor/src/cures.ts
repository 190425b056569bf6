/** Works around DuckDB's known faults. A cure disables an optimiser or edits the SQL, only in a statement at risk. */
import type { Diagnosis, Reads } from "@lakehouse/engine/faults";
import { DatasetFormat } from "@lakehouse/proto/v1";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Edit, editSpliced, type Spliced } from "@lakehouse/sql";
import type { Checkout } from "./engines.ts";

/** They hold for all statements that differ only in the constants that their last WHERE compares with. */
export interface Cures {
  /** Optimisers that must not run. */
  skip: string[];
  edits: Edit[];
}

export async function findCures(checkout: Checkout, sql: Spliced): Promise<Cures> {
  const { engine, mounted, parameters, signal } = checkout;
  function diagnose(reads: Reads): Promise<Diagnosis> {
    const ask = () => engine.ask("diagnose", { sql: sql.text, parameters, reads }, signal);
    return mounted?.emptied?.(engine, ask) ?? ask();
  }
  const first = await diagnose(readsOf(checkout));
  const rescaled = first.unlessRescaled.length > 0 && (await checkout.anyRescaled(first.unlessRescaled));
  const { skip, edits, refusal } = rescaled ? await diagnose({ ...readsOf(checkout), rescaled }) : first;
  if (refusal) throw new LakehouseError("STATEMENT_NOT_ALLOWED", refusal.message, { hint: refusal.hint });
  return { skip, edits };
}

function readsOf({ plan, mounted }: Checkout): Reads {
  const foreignColumns = plan.datasets.flatMap(({ dataset }) =>
    dataset?.format === DatasetFormat.DELTA || dataset?.format === DatasetFormat.ICEBERG ? dataset.columns : [],
  );
  return {
    mounts: !!mounted,
    foreignFloats: foreignColumns.some(({ type }) => /FLOAT|DOUBLE/.test(type)),
    history: plan.readsHistory,
  };
}

/** Sets the engine up for the statement that it runs next, and gives the text to run. */
export async function cured(checkout: Checkout, sql: Spliced, known?: Cures): Promise<Spliced> {
  const { skip, edits } = known ?? (await findCures(checkout, sql));
  await checkout.skipOptimizers(skip);
  return editSpliced(sql, edits);
}
