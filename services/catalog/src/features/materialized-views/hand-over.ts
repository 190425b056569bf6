/** A leaver's materialized views go to the heir, and from then on run with the heir's grants and policies. */

import { effectivePolicyFor } from "../../core/governance/effective-policy.ts";
import type { ProjectRules } from "../../core/governance/state.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { Expansion } from "../../core/guard/expansion.ts";
import { isRefusal } from "../../core/guard/view.ts";
import { impersonate } from "../../core/identity/impersonation.ts";
import type { HandOver, HandOverPart } from "../../core/service/index.ts";
import { guardView } from "./query.ts";
import { readViews, type ViewRecord } from "./records.ts";

interface ViewHandOver {
  view: ViewRecord;
  /** A policy hid from the leaver something that the heir's refresh might copy into the table. */
  widens: boolean;
  warnings: string[];
}

async function viewsOf(handOver: HandOver, context: ProjectContext): Promise<ViewHandOver[]> {
  const { database, governance, leaver, heir } = handOver;
  const before = governance.projects.get(context.project.name) as ProjectRules;
  const views = await readViews(database, before.name);
  const restrictedForLeaver = (target: string): boolean => {
    const schema = before.schemas.values().find(({ id }) => target.startsWith(`${id}.`));
    return !!schema && !!effectivePolicyFor(leaver, before, schema, [target.slice(target.indexOf(".") + 1)]);
  };
  const handed: ViewHandOver[] = [];
  for (const view of views.values().filter(({ owner_id }) => owner_id === leaver.id)) {
    const subject = `Under ${heir.name}, the materialized view "${view.project}.${view.schema}.${view.table}"`;
    const widens = view.reads.some(restrictedForLeaver);
    const warnings = widens
      ? [`${subject} might hold what a policy hid from ${leaver.name}, so it stops until its SQL is set again.`]
      : await guardView({ context, caller: impersonate(heir), expansion: new Expansion(context) }, views, view).then(
          () => [],
          (error) =>
            isRefusal(error) ? [`${subject} can't be refreshed. It may need a grant.`] : Promise.reject(error),
        );
    handed.push({ view, widens, warnings });
  }
  return handed;
}

export async function handOverViews(handOver: HandOver): Promise<HandOverPart> {
  const handed = (await Array.fromAsync(handOver.contexts, (context) => viewsOf(handOver, context))).flat();
  const objects = handed.map(({ view }) => ({
    project: view.project,
    kind: "materialized view",
    name: `${view.schema}.${view.table}`,
  }));
  return {
    objects,
    warnings: handed.flatMap(({ warnings }) => warnings),
    details: { materializedViews: objects.map(({ project, name }) => `${project}.${name}`) },
    async apply(transaction) {
      const text =
        "UPDATE catalog.materialized_views SET owner_id = $3, stopped = stopped OR $4 WHERE schema_id = $1 AND table_name = $2";
      for (const { view, widens } of handed)
        await transaction.query(text, [view.schema_id, view.table, handOver.heir.id, widens]);
    },
  };
}
