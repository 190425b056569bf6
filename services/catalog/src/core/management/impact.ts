/** What setting a policy or a tag does to the tables that were built from its own, and to their writers. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ImpactSchema } from "@lakehouse/proto/v1";
import { appendEvents } from "../events/log.ts";
import { protectionEvent } from "../events/protection-events.ts";
import { descendantsOf, holdsAmong, type InheritedRule, isAmong, rulesOf } from "../governance/descendants.ts";
import { policiesFor } from "../governance/effective-policy.ts";
import type { RuleChange } from "../governance/rule-changes.ts";
import type { Actor, ProjectRules } from "../governance/state.ts";
import { everyRelation, fullName, type Place } from "../guard/resolve.ts";
import type { ProjectChanging } from "../service/commands.ts";
import type { StoppedWriter } from "../service/feature.ts";

/** Also appends an event for each table that becomes held. The caller keeps the rule, and so may know of all it reaches. */
export async function announceImpact(
  changing: ProjectChanging,
  change: RuleChange,
): Promise<MessageInitShape<typeof ImpactSchema>> {
  const { project } = changing.context;
  const isChanged = ({ tag, column }: InheritedRule): boolean =>
    tag === change.tag && column === (change.column ?? column);
  const reached = descendantsOf(project, change)
    .map((descendant) => ({ ...descendant, rules: rulesOf(change.after, descendant).filter(isChanged) }))
    .filter(({ rules }) => rules.length > 0);

  const events = reached
    .filter(({ rules }) => holdsAmong(rules).length > 0)
    .flatMap((table) =>
      holdsAmong(table.rules, rulesOf(project, table)).map((hold) =>
        protectionEvent("lakehouse.policy.held", project.name, hold, fullName(table)),
      ),
    );
  if (events.length > 0) await appendEvents(changing.transaction, events);

  const names = new Set(reached.map(fullName));
  const stopped = await stoppedWriters(changing, change, names);
  const writers = stopped.filter(({ name, visible }) => visible || names.has(name));
  return {
    tables: reached.map(({ schema, name, rules }) => ({ schema: schema.name, table: name, ...effectsOf(rules) })),
    writers: writers.map(({ kind, name }) => ({ kind, name })),
    hiddenWriterCount: stopped.length - writers.length,
  };
}

function effectsOf(rules: InheritedRule[]) {
  const held = holdsAmong(rules).length > 0;
  const columns = (some: InheritedRule[]) => new Set(some.flatMap(({ here }) => here || []).sort());
  const blanked = columns(rules.filter(({ fallback }) => fallback));
  return {
    filtered: !held && rules.some(({ here }) => !here),
    held,
    maskedColumns: [...columns(rules)].filter((column) => !blanked.has(column)),
    blankedColumns: [...blanked],
  };
}

async function stoppedWriters(
  { catalog, governance, context, caller, transaction }: ProjectChanging,
  change: RuleChange,
  reached: Set<string>,
): Promise<StoppedWriter[]> {
  const places = everyRelation(context).filter(
    (place) => reached.has(fullName(place)) || isAmong(change, { schemaId: place.schema.id, names: [place.name] }),
  );
  const isNarrowed = (actor: Actor, project: ProjectRules, { schema, name }: Place): boolean =>
    policiesFor(actor, project, project.schemasById.get(schema.id) ?? schema, [name]).length > 0;
  const narrows = (actor: Actor, place: Place): boolean =>
    isNarrowed(actor, change.after, place) && !isNarrowed(actor, context.project, place);
  const narrowing = { governance, context, caller, database: transaction, places, narrows };
  const found = await Array.fromAsync(catalog.features, (feature) => feature.stoppedBy?.(narrowing) ?? []);
  return found.flat();
}
