/** The mark on tables that miss files: where it is kept, and what readers see of it. */
import type { Damage as Found } from "@lakehouse/proto/lakehouse/internal/v1/upkeep_pb";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Catalog } from "../catalog.ts";
import { mayRead } from "../governance/access.ts";
import { narrowingFor } from "../governance/narrowing.ts";
import type { Actor } from "../governance/state.ts";
import { raiseCounter } from "../governance/store.ts";
import type { Scope } from "../guard/expansion.ts";
import type { Lake } from "../guard/lake.ts";
import { fullName, type Place } from "../guard/resolve.ts";
import { closureOf } from "../lake/closed.ts";

export async function markDamage({ database, store }: Catalog, project: string, found: Found[]): Promise<void> {
  const marks = (await store.current()).projects.get(project)?.damage;
  const isMarked = ({ tableId, missingFiles, rowsLost }: Found): boolean => {
    const mark = marks?.get(Number(tableId));
    return mark?.missingFiles === missingFiles && mark.rowsLost === Number(rowsLost);
  };
  if (marks?.size === found.length && found.every(isMarked)) return;
  await database.transaction(async (transaction) => {
    await raiseCounter(transaction);
    await transaction.query("DELETE FROM catalog.damaged_tables WHERE project = $1", [project]);
    await transaction.query(
      "INSERT INTO catalog.damaged_tables SELECT $1, * FROM unnest($2::bigint[], $3::integer[], $4::bigint[])",
      [project, ...(["tableId", "missingFiles", "rowsLost"] as const).map((key) => found.map((each) => each[key]))],
    );
  });
}

export const markColumns = { status: "VARCHAR", rows_lost: "BIGINT" };

/** The count would tell of hidden rows, so anyone whom a policy narrows doesn't get it. */
export function markOn({ project }: Lake, actor: Actor, place: Place): { status?: string; rows_lost?: number } {
  const damage = place.relation && project.damage.get(place.relation.id);
  if (!damage) return closureOf(project, place.relation) ? { status: "Closed" } : {};
  const narrowed = narrowingFor(actor, project, place.schema, [place.name]);
  return { status: "Missing data files", rows_lost: narrowed ? undefined : damage.rowsLost };
}

/** Without this, counts and cached results would still be answered, and so would reads that skip the lost files. */
export function refuseIfDamaged(lake: Lake, place: Place, { reader, subject, inPolicy }: Scope): void {
  if (!place.relation || !lake.project.damage.has(place.relation.id)) return;
  const { rows_lost: lost } = markOn(lake, subject, place);
  if (inPolicy || !mayRead(reader, place.schema, place.name)) {
    throw new LakehouseError("MISSING_DATA_FILES", "A table behind a view or a policy is missing data files.", {
      hint: "Tell whoever runs this lake.",
    });
  }
  const rows = lost === undefined ? "" : `, with ${lost.toLocaleString("en-US")} of its rows`;
  throw new LakehouseError("MISSING_DATA_FILES", `"${fullName(place)}" is missing data files${rows}.`, {
    hint: "Put the files back and run `lakehouse integrity`, or replace or drop the table.",
  });
}
