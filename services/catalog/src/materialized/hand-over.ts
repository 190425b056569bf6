/** A leaver's materialized views go to the heir, and from then on run with the heir's grants and policies. */
import type { Queryable } from "@lakehouse/database/database";
import { narrowingFor } from "../governance/narrowing.ts";
import type { Actor, ProjectRules } from "../governance/state.ts";
import { Expansion } from "../guard/expansion.ts";
import type { Lake } from "../guard/lake.ts";
import { isRefusal } from "../guard/view.ts";
import { standIn } from "../identity/stand-ins.ts";
import { guardView } from "./query.ts";
import { readViews, type ViewRecord } from "./records.ts";

export interface ViewHandOver {
  view: ViewRecord;
  /** A policy hid from the leaver something that the heir's refresh might copy into the table. */
  widens: boolean;
  warnings: string[];
}

/** `lake` is the project as the hand-over leaves it, and `before` as it is. */
export async function viewsOf(
  database: Queryable,
  before: ProjectRules,
  lake: Lake,
  [leaver, heir]: [Actor, Actor],
): Promise<ViewHandOver[]> {
  const views = await readViews(database, before.name);
  const narrowedForLeaver = (target: string): boolean => {
    const schema = before.schemas.values().find(({ id }) => target.startsWith(`${id}.`));
    return !!schema && !!narrowingFor(leaver, before, schema, [target.slice(target.indexOf(".") + 1)]);
  };
  const handed: ViewHandOver[] = [];
  for (const view of views.values().filter(({ owner_id }) => owner_id === leaver.id)) {
    const subject = `Under ${heir.name}, the materialized view "${view.project}.${view.schema}.${view.table}"`;
    const widens = view.reads.some(narrowedForLeaver);
    const warnings = widens
      ? [`${subject} might hold what a policy hid from ${leaver.name}, so it stops until its SQL is set again.`]
      : await guardView({ lake, caller: standIn(heir), expansion: new Expansion(lake) }, views, view).then(
          () => [],
          (error) =>
            isRefusal(error) ? [`${subject} can't be refreshed. It may need a grant.`] : Promise.reject(error),
        );
    handed.push({ view, widens, warnings });
  }
  return handed;
}

export async function handOverViews(transaction: Queryable, handed: ViewHandOver[], heirId: string): Promise<void> {
  for (const { view, widens } of handed) {
    await transaction.query(
      "UPDATE catalog.materialized_views SET owner_id = $3, stopped = stopped OR $4 WHERE schema_id = $1 AND table_name = $2",
      [view.schema_id, view.table, heirId, widens],
    );
  }
}
