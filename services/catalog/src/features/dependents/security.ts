/** Tells a table's owner every rule that bears on it, and every way in which it can be read. */

import { PolicyService, type ReadPath } from "@lakehouse/proto/v1";
import { allowsReading, grantsOn, mayRead, owns } from "../../core/governance/access.ts";
import { actorById } from "../../core/governance/actors.ts";
import { descendantsOf } from "../../core/governance/descendants.ts";
import { effectivePolicyFor, fold, policiesOn, readsWhole } from "../../core/governance/effective-policy.ts";
import { inheritedPolicies } from "../../core/governance/inherited-policies.ts";
import { ownPoliciesOn } from "../../core/governance/own-policies.ts";
import type { Actor, Principal } from "../../core/governance/state.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { nobody } from "../../core/guard/expansion.ts";
import { hasOwnerRights } from "../../core/guard/relation.ts";
import { fullName, type Occupied, type Place } from "../../core/guard/resolve.ts";
import { definitionOf } from "../../core/guard/view-definition.ts";
import { inheritedMessages } from "../../core/management/inherited-messages.ts";
import { existingRelation, managedSchema } from "../../core/management/managed.ts";
import { policyMessage } from "../../core/management/policy-messages.ts";
import { hiddenBy } from "../../core/management/reach.ts";
import type { Fields } from "../../core/service/commands.ts";
import { type Catalog, inProject, type ProjectCaller, servePart } from "../../core/service/index.ts";
import { readLineage } from "../../core/store/lineage.ts";
import { isUndecided } from "../publishing/choice.ts";
import { readRecipients, tokenProblem } from "../sharing/records.ts";
import { tableProblem } from "../sharing/standing.ts";
import { hiddenIn } from "../sharing/try-out.ts";
import { hiddenInCopies } from "./copies.ts";
import { publicationsOf, readersOf, sharesOf, viewReads } from "./uses.ts";

type Path = Partial<Fields<ReadPath>> & Pick<ReadPath, "reader">;

/** A table, the views that lead to it, and whatever else holds or shows rows that were copied from it. */
interface Family {
  table: Occupied;
  views: Occupied[];
  copies: Occupied[];
  hiddenInCopy: ReturnType<typeof hiddenInCopies>;
}

export const securityApi = servePart(PolicyService, { callers: ["gateway"] }, (catalog) => ({
  async getTableSecurity(request, call) {
    const asking = await inProject(catalog, call, request.project);
    const { governance, context } = asking;
    const table = existingRelation(asking, managedSchema(asking, request.schema, "owner"), request.table);
    const { schema } = table;
    const family = await familyOf(catalog, context, table);
    const paths = [
      ...governance.principals.values().flatMap((each) => (each.disabled ? [] : pathsOf(asking, family, each))),
      ...(await outsidePaths(catalog, asking, family)),
    ];
    return {
      rules: ownPoliciesOn(context.project, schema, [table.name]).map((rule) => ({
        tag: rule.tag,
        policy: policyMessage(governance, rule),
      })),
      tags: ["", table.name].flatMap((name) =>
        (schema.tags.get(name) ?? []).map(({ column, tag, dormant }) => ({
          schema: schema.name,
          table: name,
          column,
          tag,
          dormant,
        })),
      ),
      inherited: inheritedMessages(asking, inheritedPolicies(context.project, schema, table.name)),
      paths: paths.sort((a, b) => a.reader.localeCompare(b.reader)),
    };
  },
}));

async function familyOf({ database }: Catalog, context: ProjectContext, table: Occupied): Promise<Family> {
  const written = Map.groupBy(await readLineage(database, context.project.name), ({ tableId }) => tableId);
  const views = readersOf(context, [table]);
  const viewNames = new Set(views.map(fullName));
  const descendants = descendantsOf(context.project, { schemaId: table.schema.id, table: table.name });
  const descendantNames = new Set(descendants.map(fullName));
  const derived = readersOf(context, [table], (place) => [
    ...(descendantNames.has(fullName(place)) ? [fullName(table)] : []),
    ...viewReads(place),
    ...(written.get(place.relation.id) ?? []).flatMap(({ reads }) => reads),
  ]);
  const copies = derived.filter((place) => !viewNames.has(fullName(place)));
  return { table, views, copies, hiddenInCopy: hiddenInCopies(context.project, descendants, copies) };
}

function nameFor(caller: Actor, place: Place): string {
  return mayRead(caller, place.schema, place.name) ? fullName(place) : "";
}

/** A view adds nothing for someone who may read the table itself, and a copy nothing for one who reads it whole. */
function pathsOf({ governance, context, caller }: ProjectCaller, family: Family, principal: Principal): Path[] {
  const { table, views, copies } = family;
  const { schema, name } = table;
  const reader = principal.name;
  const hidden = hiddenBy(effectivePolicyFor(principal, context.project, schema, [name]), table);
  const groupOf = (id: string | null): string => (id === principal.id ? "" : (actorById(governance, id)?.name ?? ""));
  if (owns(principal, schema)) return [{ reader, kind: "owner", through: groupOf(schema.ownerId), ...hidden }];

  const grants = grantsOn(principal, schema, name).filter(({ privilege }) => allowsReading(privilege));
  const readable = (place: Place): boolean => mayRead(principal, place.schema, place.name);
  const openViews =
    grants.length > 0 ? [] : views.filter((view) => readable(view) && leadsTo(context, family, principal, view));
  const openCopies = readsWhole(principal, context.project, schema, name) ? [] : copies.filter(readable);
  return [
    ...[...new Set(grants.map(({ granteeId }) => groupOf(granteeId)))].map((through) => ({
      reader,
      kind: "grant",
      through,
      ...hidden,
    })),
    ...openViews.map((view) => ({ reader, kind: "view", through: nameFor(caller, view), ...hidden })),
    ...openCopies.map((copy) => ({
      reader,
      kind: "copy",
      through: nameFor(caller, copy),
      ...family.hiddenInCopy(copy, principal),
    })),
  ];
}

/** Whether each step from the view down to the table is one that the guard lets this reader take. */
function leadsTo(context: ProjectContext, { table, views }: Family, reader: Actor, start: Occupied): boolean {
  const reached = new Set([start]);
  for (const from of reached) {
    const authorId = from.relation.kind === "view" ? definitionOf(from.relation)?.authorId : undefined;
    const view = { schema: from.schema, author: actorById(context.governance, authorId) ?? nobody };
    for (const to of [table, ...views].filter((each) => viewReads(from).includes(fullName(each))))
      if (mayRead(reader, to.schema, to.name) || hasOwnerRights({ view }, to)) reached.add(to);
  }
  return reached.has(table);
}

async function outsidePaths({ database }: Catalog, asking: ProjectCaller, family: Family): Promise<Path[]> {
  const { context, caller } = asking;
  const { table, views, copies } = family;
  const governed = hiddenBy(fold(policiesOn(context.project, table.schema, [table.name])), table);
  const isIn = (places: Place[], place: Place): boolean => places.some((each) => fullName(each) === fullName(place));
  const paths: Path[] = [];
  for (const { share, place, visible } of await sharesOf(database, asking, [table, ...views, ...copies])) {
    if (tableProblem(context, share, place)) continue;
    const hidden = isIn([table], place)
      ? hiddenIn(context, place)
      : isIn(views, place)
        ? governed
        : family.hiddenInCopy(place);
    const recipients = (await readRecipients(database, "share_id = $1", [share.id])).filter(
      (each) => !tokenProblem(each),
    );
    const way = { kind: "share", through: visible ? share.name : "", ...hidden };
    paths.push(...recipients.map(({ label }) => ({ reader: `recipient:${visible ? label : ""}`, ...way })));
  }
  for (const { place, own } of await publicationsOf(database, context, [table, ...copies])) {
    if (isUndecided(context.project, place, own)) continue;
    const inCopy = isIn([table], place) ? governed : family.hiddenInCopy(place);
    const hidden = own?.copy === "governed" ? inCopy : {};
    paths.push({ reader: "", kind: "publication", through: nameFor(caller, place), ...hidden });
  }
  return paths;
}
