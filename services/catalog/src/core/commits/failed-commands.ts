/**
 * A transaction's commands are checked when its COMMIT is planned, and run when that commit is applied. Another change can
 * get in between. The commit stands all the same, so what a failed command was to protect is closed.
 */
import type { Queryable } from "@lakehouse/database";
import type { Shape } from "@lakehouse/ducklake";
import type { Action } from "@lakehouse/sql";
import { type Commands, type PlacedAction, recordAct } from "../audit/records.ts";
import type { Event } from "../events/log.ts";
import { dottedName } from "../governance/names.ts";
import { type Closable, lastingFailureOf, type Origin } from "./closing.ts";
import { closeInDoubt } from "./failovers.ts";
import type { Effects } from "./parts.ts";

interface Applying {
  transaction: Queryable;
  project: string;
  origin: Origin;
  /** Gets those of the tables that are closed. */
  events: Event[];
  /** As the command saw the project, and as the commit left it. */
  shapes: [Shape, Shape];
}

const failedAction = "lakehouse.change.fail";
const protecting: Action["kind"][] = ["revoke", "setFilter", "setMask", "setExemption", "setTag", "unrelease"];

export async function attemptCommands(
  { transaction, project, origin, events, shapes }: Applying,
  { actions }: Commands,
  run: () => Promise<Effects>,
): Promise<Effects | undefined> {
  let effects: Effects | undefined;
  const failure = await lastingFailureOf(transaction, async () => {
    effects = await run();
  });
  if (!failure) return effects;
  const exposed = actions.filter(({ kind }) => protecting.includes(kind)).flatMap((each) => objectsOf(each, shapes));
  events.push(...(await closeInDoubt(transaction, project, exposed, origin)));
  for (const target of new Set(actions.map(({ schema, table }) => dottedName(schema, table)))) {
    const details = { statementId: origin.statementIds[0], command: actions[0]?.kind, closed: exposed.length > 0 };
    await recordAct(transaction, undefined, { action: failedAction, project, target, details });
  }
  return undefined;
}

/** The table may have been renamed or replaced later in the transaction. If there is none yet, its schema stands for it. */
function objectsOf({ schema, table }: PlacedAction, [then, after]: [Shape, Shape]): Closable[] {
  const home = after.schemas.get(schema);
  const same = after.byId.get(then.schemas.get(schema)?.relations.get(table)?.id ?? -1);
  const tables = [same, home?.relations.get(table)].filter((each) => each !== undefined);
  return tables.length > 0 || !home ? tables : [home];
}

/** For whoever has sent the statement, whose record has this id. */
export async function failureWarnings(database: Queryable, recordId: number, statementId: string): Promise<string[]> {
  const failed = await database.query<{ target: string; closed: boolean }>(
    `SELECT target, details -> 'closed' AS closed FROM catalog.audit_records
     WHERE action = $1 AND id > $2 AND details ->> 'statementId' = $3`,
    [failedAction, recordId, statementId],
  );
  return failed.map(
    ({ target, closed }) =>
      `The commit stands, but another change got in before its command on "${target}", which failed.${closed ? " So that is closed, until its owner has checked its rules and reopened it." : ""}`,
  );
}
