/** Expands a view into its query, rewritten for the caller like any other. */

import type { Snapshot, ViewShape } from "@lakehouse/ducklake";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { quoteName, readSource } from "@lakehouse/sql";
import { fromPostgresDialect, noConnection } from "@lakehouse/sql/dialect";
import { denied, owns } from "../governance/access.ts";
import { actorById } from "../governance/actors.ts";
import { detached, rowBarrier } from "./barrier.ts";
import { expandDataset } from "./dataset.ts";
import { Expansion, nobody, type Scope } from "./expansion.ts";
import { expandMacros } from "./macros.ts";
import { lookUpsFor } from "./postgres-dialect.ts";
import { fullName, type Place } from "./resolve.ts";
import { rewriteStored } from "./rewrite.ts";
import { requireZoneFree } from "./time-zone.ts";
import { definitionOf, type ViewDefinition } from "./view-definition.ts";

/** Gives the name of its CTE. At a snapshot, today's definition reads the tables as they were. */
export async function expandView(
  expansion: Expansion,
  place: Place,
  view: ViewShape,
  at: Snapshot | undefined,
  outer: Scope,
): Promise<string> {
  const name = fullName(place);
  const definition = definitionOf(view);
  if (!definition) {
    const message = `The view "${name}" was made outside Lakehouse, so it can't be guarded.`;
    throw new LakehouseError("FAILED_PRECONDITION", message, { hint: "Create it again with CREATE OR REPLACE VIEW." });
  }
  const { dataset, columns } = definition;
  if (dataset) return expandDataset(expansion, place, { ...dataset, columns }, { ...outer, at });
  let usesOwnerRights = false;
  const useOwnerRights = (): void => {
    usesOwnerRights = true;
  };
  const { searchPath, authorId, columnNames, postgres } = definition;
  expansion.influences.views.push(definition.sql);
  const author = actorById(expansion.context.governance, authorId) ?? nobody;
  const own: Scope = {
    ...outer,
    searchPath,
    dialect: postgres && "postgres",
    at,
    trail: [...outer.trail, name],
    view: { schema: place.schema, author, useOwnerRights },
    authors: [...(outer.authors ?? []), author],
  };
  const named = (query: string, names: string[]): string =>
    `FROM (${query}) AS ${quoteName(place.name)}${names.length > 0 ? `(${names.map((each) => quoteName(each))})` : ""}`;
  try {
    const written = postgres ? await translated(expansion, postgres, own) : definition.sql;
    const { source, scope } = await expandMacros(expansion, readSource(written), own);
    const sql = source.text;
    const query = await rewriteStored(expansion, sql, scope);
    if (expansion.purpose === "trial") return expansion.hoist(named(query, columnNames));
    // Bound by itself, a view that no longer fits its tables fails here, where the error can be told from the caller's.
    const trial = new Expansion(expansion.context, "trial");
    const bound = trial.complete(named(await rewriteStored(trial, sql, scope), columnNames));
    const names = (await expansion.context.parser.describe(bound)).map((column) => column.name);
    await requireZoneFree(expansion, "A view that it reads", bound);
    // A column without an alias is named by its text, which a cure may edit. The past may have other columns.
    const text = named(query, !at && names.some((each) => each.includes("(")) ? names : columnNames);
    if (!usesOwnerRights || expansion.purpose === "trace") return expansion.hoist(text);
    // The view is all that stands between the caller and its tables, so it is a barrier like a policy.
    expansion.flags.restricted = true;
    expansion.flags.withholdValueErrors ||= await expansion.context.parser.canFail(bound);
    return expansion.hoist(`SELECT ${detached("COLUMNS(*)")} FROM (${text} ${rowBarrier})`, text);
  } catch (error) {
    if (!isRefusal(error) || ["TABLE_CLOSED", "TABLE_HELD"].includes(error.reason)) throw error;
    if (owns(outer.reader, place.schema))
      throw new LakehouseError(error.reason, `In the view "${name}": ${error.message}`, { hint: error.hint });
    // The reason would name what the view reads.
    if (!at)
      throw denied(
        `The view "${name}" reads something that is gone, has changed, or that you may not read.`,
        "Ask its owner.",
      );
    throw new LakehouseError("VERSION_NOT_FOUND", `You can't read the view "${name}" at that version.`, {
      hint: "A view gives access only to the present. Its past needs grants on its tables.",
    });
  }
}

async function translated(
  { context }: Expansion,
  { sql, timeZone, columnsSeen }: NonNullable<ViewDefinition["postgres"]>,
  scope: Scope,
): Promise<string> {
  const connection = { ...noConnection, searchPath: scope.searchPath };
  return (await fromPostgresDialect(sql, { timeZone, columnsSeen, connection, ...lookUpsFor(context, scope) })).sql;
}

/** An error that is about the SQL, and not about a limit, a service or the caller's time zone. */
export function isRefusal(error: unknown): error is LakehouseError {
  if (!(error instanceof LakehouseError) || ["STATEMENT_TOO_LARGE", "ZONE_CONFLICT"].includes(error.reason))
    return false;
  return ["INVALID_ARGUMENT", "NOT_FOUND", "PERMISSION_DENIED", "FAILED_PRECONDITION"].includes(error.code);
}
