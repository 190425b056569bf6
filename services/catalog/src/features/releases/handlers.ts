import { type CreateReleaseRequest, type DeleteReleaseRequest, ReleaseService } from "@lakehouse/proto/v1";
import { pageByKey } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { denied, mayRead, oversees } from "../../core/governance/access.ts";
import { descendantsOf, holdsAmong, inheritedAmong, rulesOf } from "../../core/governance/descendants.ts";
import { inheritedPolicies } from "../../core/governance/inherited-policies.ts";
import { keeperOf, mayRelease } from "../../core/governance/keepers.ts";
import type { Inheritance } from "../../core/governance/own-policies.ts";
import { fullName, type Place, placesNamed, tableNotFound } from "../../core/guard/resolve.ts";
import { manyWays } from "../../core/lineage/lineage.ts";
import type { ActionHandlers } from "../../core/service/actions.ts";
import { commandHandlers, type Fields, projectCommand } from "../../core/service/commands.ts";
import { inProject, type ProjectCaller, serve, versionOf } from "../../core/service/index.ts";
import { placed, type ReleaseRecord, readReleases, releaseMessage, seesRelease } from "./records.ts";

type Named = Fields<CreateReleaseRequest | DeleteReleaseRequest>;

const targetOf = ({ schema, table, column }: Named): string =>
  foldName([schema, table, column].filter(Boolean).join("."));

const isFrom = ({ source }: Named, { schema, table }: Pick<Inheritance, "schema" | "table">): boolean =>
  !source || foldName(source) === `${schema.name}.${table}`;

/** The inherited policies that the request is about. A source's owner needs no grant on what was built from it. */
function policiesAsked({ context, caller }: ProjectCaller, request: Named) {
  const [place] = placesNamed(context, [request.schema, request.table], []);
  const all = inheritedAmong(place?.relation ? inheritedPolicies(context.project, place.schema, place.name) : []);
  const isKnown = (found: Place): boolean =>
    oversees(caller) || mayRead(caller, found.schema, found.name) || all.some((policy) => mayRelease(caller, policy));
  if (!place?.relation || !isKnown(place)) throw tableNotFound(context, caller, [request.schema, request.table]);
  const asked = all.filter((policy) => policy.here === foldName(request.column) && isFrom(request, policy));
  const takesAll = request.column || request.source;
  return { place, policies: asked.filter(({ fallback }) => takesAll || fallback === "held") };
}

export const createRelease = projectCommand(
  (request: Named) => ({ action: "lakehouse.release.create", target: targetOf(request) }),
  async (changing, request) => {
    const { governance, context, caller, transaction, act } = changing;
    const { place, policies } = policiesAsked(changing, request);
    if (policies.length === 0) throw nothingToRelease(place, request);
    const own = policies.filter((policy) => mayRelease(caller, policy));
    const keepers = new Set(
      policies.flatMap((policy) => (own.includes(policy) ? [] : keeperOf(governance, policy.schema))),
    );
    const others = [...keepers].map((keeper) => `Only ${keeper} can release "${act.target}" from their policy.`);
    if (own.length === 0) throw denied(others.join(" "));

    const column = foldName(request.column);
    const lineage = place.schema.lineages.get(place.name);
    const { fingerprint } = (column ? lineage?.columns.find(({ name }) => name === column) : lineage) ?? {};
    if (fingerprint === manyWays) {
      const message = `"${act.target}" has been made in too many ways to tell when it changes, so it can't be released.`;
      throw new LakehouseError("FAILED_PRECONDITION", message, {
        hint: "Build it again, by expressions whose constants stay the same from one write to the next.",
      });
    }
    const made = await transaction.query<ReleaseRecord>(
      `INSERT INTO catalog.releases SELECT DISTINCT $1::bigint, $2, $3, $4, $5, ancestor, tag, $6, $7
       FROM unnest($8::text[], $9::text[]) AS lifted(ancestor, tag)
       ON CONFLICT (schema_id, table_name, column_name, ancestor, tag)
       DO UPDATE SET fingerprint = $6, released_by = $7, released_at = now() RETURNING *`,
      [
        place.schema.id,
        context.project.name,
        place.schema.name,
        place.name,
        column,
        fingerprint,
        caller.name,
        own.map(({ ancestor }) => ancestor),
        own.map(({ tag }) => tag),
      ],
    );
    const releases = placed(changing, made).map((release) => releaseMessage(changing, release));
    act.details = { from: releases.map(({ source, tag }) => ({ source, tag })) };
    return { releases, warnings: others };
  },
);

function nothingToRelease(place: Place, { column, source }: Named): LakehouseError {
  const name = column ? `${fullName(place)}.${foldName(column)}` : fullName(place);
  const lacks = column ? "inherits no mask" : source ? "inherits no filter" : "is not held";
  return new LakehouseError("FAILED_PRECONDITION", `"${name}" ${lacks}${source && ` from "${source}"`}.`, {
    hint:
      column || source ? undefined : "To lift a filter that applies, name its source. To lift a mask, name its column.",
  });
}

export const deleteRelease = projectCommand(
  (request: Named) => ({ action: "lakehouse.release.delete", target: targetOf(request) }),
  async (changing, request) => {
    const { caller, transaction, act } = changing;
    const asked = [request.schema, request.table, request.column].map(foldName).join("\0");
    const found = (await readReleases(transaction, changing)).filter(
      (release) =>
        [release.schema_name, release.table_name, release.column_name].join("\0") === asked &&
        isFrom(request, release.source) &&
        seesRelease(changing, release),
    );
    if (found.length === 0) throw new LakehouseError("NOT_FOUND", `"${act.target}" has no release that you may see.`);
    const own = found.filter(({ source }) => mayRelease(caller, source));
    if (own.length === 0) throw denied("Only someone who may change the policy can take its release back.");
    for (const { schema_id, table_name, column_name, ancestor, tag } of own) {
      await transaction.query(
        "DELETE FROM catalog.releases WHERE (schema_id, table_name, column_name, ancestor, tag) = ($1, $2, $3, $4, $5)",
        [schema_id, table_name, column_name, ancestor, tag],
      );
    }
    const releases = own.map((release) => releaseMessage(changing, release));
    act.details = { from: releases.map(({ source, tag }) => ({ source, tag })) };
    return { releases };
  },
);

export const releaseActions: ActionHandlers = {
  release: createRelease,
  async unrelease(change, request) {
    await deleteRelease(change, request);
  },
};

export const releaseApi = serve(ReleaseService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { createRelease, deleteRelease }),

  async listReleases(request, call) {
    const asking = await inProject(catalog, call, request.project);
    const isAsked = (name: string, given: string): boolean => !given || name === foldName(given);
    const releases = (await readReleases(catalog.database, asking))
      .filter((release) => seesRelease(asking, release))
      .filter(
        ({ schema_name, table_name }) => isAsked(schema_name, request.schema) && isAsked(table_name, request.table),
      );

    // A page token shows its key, which therefore doesn't name the source.
    const keyOf = ({ schema_name, table_name, column_name, ancestor, tag }: ReleaseRecord): string =>
      [schema_name, table_name, column_name, tag, versionOf(catalog, { name: "source", value: ancestor })].join(" ");
    const { items, nextPageToken } = pageByKey(request, releases, keyOf);
    return { releases: items.map((release) => releaseMessage(asking, release)), nextPageToken };
  },

  async listHeldTables(request, call) {
    const { context, caller } = await inProject(catalog, call, request.project);
    const held = descendantsOf(context.project, {}).flatMap((table) =>
      holdsAmong(rulesOf(context.project, table))
        .filter((hold) => oversees(caller) || mayRelease(caller, hold))
        .map((hold) => ({
          schema: table.schema.name,
          table: table.name,
          source: `${hold.schema.name}.${hold.table}`,
          tag: hold.tag,
        })),
    );
    const { items, nextPageToken } = pageByKey(request, held, (each) => Object.values(each).join(" "));
    return { tables: items, nextPageToken };
  },
}));
