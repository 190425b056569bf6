/** Decides SET and RESET PARTITIONED BY. */
import { refuseClashingKeys } from "@lakehouse/engine/faults";
import { bucketsOf, type PartitionKey, printPartitionKey, validPartitionKeys } from "@lakehouse/sql";
import { findColumn } from "./columns.ts";
import { definition, nothingToDo, type Request, type WriteDecision } from "./decision.ts";
import { rewriteStep, uncutFiles } from "./rewrite-step.ts";
import { engineName, existingTarget, targetOf } from "./targets.ts";

export async function setPartitioning(
  request: Request,
  parts: string[],
  given: PartitionKey[],
): Promise<WriteDecision> {
  const place = existingTarget({ ...request, rawAct: "arrangement" }, parts, "table", "shape");
  const { id, columns, partitionKeys: before, holdsTemplateTokens } = place.relation;
  const named = given.map((key) => ({ ...key, column: findColumn(place.relation, key.column).name }));
  const partitionKeys = validPartitionKeys(columns, named);
  refuseClashingKeys(partitionKeys);
  const keys = partitionKeys.map(printPartitionKey).join(", ");
  if (keys === before.map(printPartitionKey).join(", ")) return nothingToDo;
  const clause = keys ? `SET PARTITIONED BY (${keys})` : "RESET PARTITIONED BY";
  const alter = definition(`ALTER TABLE ${engineName(request, place)} ${clause}`);
  const targets = [targetOf(place)];
  if (!partitionKeys.some(bucketsOf)) return { steps: [alter], targets, plainValues: true };

  // DuckLake would take every file for one of the new buckets, and look-ups would miss the rows of the older ones.
  request.expansion.flags.meetsTemplateTokens ||= holdsTemplateTokens;
  const clustering = await request.context.clustering(place, columns);
  const rewrite = rewriteStep(place, { columns, partitionKeys }, clustering, { replacedTableId: BigInt(id) });
  return { steps: [alter, { ...rewrite, uncounted: true }], targets, ...uncutFiles };
}
