/** Finds the writers that nobody watches, and that a new rule would stop. */
import { mayCreateSchema, mayRead, mayWrite } from "../../core/governance/access.ts";
import { actorById } from "../../core/governance/actors.ts";
import { targetKey } from "../../core/governance/names.ts";
import type { Principal, ProjectRules } from "../../core/governance/state.ts";
import type { Place } from "../../core/guard/resolve.ts";
import type { Narrowing, StoppedWriter } from "../../core/service/feature.ts";
import { readViews } from "../materialized-views/records.ts";
import { seesView } from "../materialized-views/sight.ts";
import { readersOf } from "./uses.ts";

export async function stoppedWriters(narrowing: Narrowing): Promise<StoppedWriter[]> {
  return [...stoppedAccounts(narrowing), ...(await stoppedViews(narrowing))];
}

function writesAnywhere(account: Principal, project: ProjectRules): boolean {
  return (
    mayCreateSchema(account, project) ||
    project.schemas.values().some((schema) => ["", ...schema.grants.keys()].some((on) => mayWrite(account, schema, on)))
  );
}

/** Those that may write, and may read a narrowed table or a view of one. A table's owner may know all of its readers. */
function stoppedAccounts({ governance, context, places, narrows }: Narrowing): StoppedWriter[] {
  const isStopped = (account: Principal): boolean => {
    const narrowed = places.filter((place) => narrows(account, place));
    const reads = ({ schema, name }: Place): boolean => mayRead(account, schema, name);
    return narrowed.length > 0 && (narrowed.some(reads) || readersOf(context, narrowed).some(reads));
  };
  return [...governance.principals.values()]
    .filter(({ kind, disabled, acceptsNarrowed }) => kind === "service_account" && !disabled && !acceptsNarrowed)
    .filter((account) => writesAnywhere(account, context.project) && isStopped(account))
    .map(({ name }) => ({ kind: "service account", name, visible: true }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

async function stoppedViews(narrowing: Narrowing): Promise<StoppedWriter[]> {
  const { database, governance, context, places, narrows } = narrowing;
  const byKey = new Map(places.map((place) => [targetKey(place.schema, place.name), place]));
  const views = await readViews(database, context.project.name);
  return [...views.values()].flatMap((view) => {
    const owner = actorById(governance, view.owner_id);
    const read = view.reads.flatMap((key) => byKey.get(key) ?? []);
    if (view.accepts_narrowed || !owner || !read.some((place) => narrows(owner, place))) return [];
    return { kind: "materialized view", name: `${view.schema}.${view.table}`, visible: seesView(narrowing, view) };
  });
}
