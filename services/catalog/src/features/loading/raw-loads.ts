/** The rules for loading into the raw layer, and for retracting such a load. Pure. */

import type { LoadWork } from "@lakehouse/proto/internal";
import { WriteMode } from "@lakehouse/proto/v1";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName, quoteText } from "@lakehouse/sql";
import type { NewColumn } from "../../core/decide/columns.ts";
import { type Asker, change, type WriteDecision } from "../../core/decide/decision.ts";
import { loadColumns } from "../../core/decide/layers.ts";
import { engineName, existingTarget, targetOf } from "../../core/decide/targets.ts";
import { requireWritingToken } from "../../core/governance/access.ts";
import { isRaw } from "../../core/governance/layout.ts";

/** Only a load that appends may write to raw. */
export function asLoader(asker: Asker, mode: WriteMode): Asker {
  return mode === WriteMode.APPEND || !mode ? { ...asker, rawAct: "load" } : asker;
}

export function isLoadColumn({ name }: { name: string }): boolean {
  return Object.values(loadColumns).includes(foldName(name));
}

/** The columns that a load adds to the file's, and the SQL that follows `SELECT *` to give their values. */
export function stampOf(
  { context }: Asker,
  schema: string,
  columns: NewColumn[],
  loadId: string,
): { columns: NewColumn[]; values: string } {
  if (!isRaw(context.project, schema)) return { columns: [], values: "" };
  const forged = columns.find(isLoadColumn);
  if (forged) throw new LakehouseError("FILE_REFUSED", `In raw, the column "${forged.name}" is Lakehouse's to fill.`);
  return {
    columns: [
      { name: loadColumns.id, type: "VARCHAR" },
      { name: loadColumns.time, type: "TIMESTAMP WITH TIME ZONE" },
    ],
    values: `, ${quoteText(loadId)} AS ${loadColumns.id}, now() AS ${loadColumns.time}`,
  };
}

export function decideRetraction(asker: Asker, { schema, table, loadId }: LoadWork): WriteDecision {
  requireWritingToken(asker.caller);
  const place = existingTarget({ ...asker, rawAct: "removal" }, [schema, table], "table", "rows");
  if (!isRaw(asker.context.project, place.schema.name) || !place.relation.columns.some(isLoadColumn)) {
    throw new LakehouseError("FAILED_PRECONDITION", "Only a load into a raw table can be retracted.", {
      hint: "Elsewhere, use DELETE or RESTORE TABLE.",
    });
  }
  const sql = `DELETE FROM ${engineName(asker, place)} WHERE ${loadColumns.id} = ${quoteText(loadId)}`;
  return { steps: [change(sql)], targets: [targetOf(place)], plainValues: true };
}
