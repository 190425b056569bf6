/** Expands a view into its query, rewritten for the caller like any other. */
import type { Snapshot } from "@lakehouse/ducklake/ledger";
import type { ViewShape } from "@lakehouse/ducklake/shape";
import { hasReason, LakehouseError } from "@lakehouse/runtime/errors";
import { quoteName } from "@lakehouse/sql/quote";
import { denied, owns } from "../governance/access.ts";
import { Expansion, type Scope } from "./expansion.ts";
import { fullName, type Place } from "./resolve.ts";
import { rewriteStored } from "./rewrite.ts";
import { definitionOf } from "./view-definition.ts";

/** Gives the name of its common table. At a snapshot, today's definition reads the tables as they were. */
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
    throw new LakehouseError(
      "FAILED_PRECONDITION",
      `The view "${name}" was made outside Lakehouse, so it can't be guarded.`,
      {
        hint: "Create it again with CREATE OR REPLACE VIEW.",
      },
    );
  }
  let lends = false;
  const lent = (): void => {
    lends = true;
  };
  const { searchPath, authorId, columnNames, sql } = definition;
  const scope: Scope = {
    ...outer,
    searchPath,
    at,
    trail: [...outer.trail, name],
    view: { schema: place.schema, authorId, lent },
  };
  const aliases = columnNames.length > 0 ? `(${columnNames.map((each) => quoteName(each))})` : "";
  const query = async (into: Expansion): Promise<string> =>
    `FROM (${await rewriteStored(into, sql, scope)}) AS ${quoteName(place.name)}${aliases}`;
  try {
    const text = await query(expansion);
    if (!lends || expansion.standIns) return expansion.hoist(text);
    // The view is all that stands between the caller and its tables, so it is a barrier like a policy.
    const trial = new Expansion(expansion.lake, true);
    const bound = trial.complete(await query(trial));
    await expansion.lake.parser.describe(bound);
    expansion.flags.restricted = true;
    expansion.flags.withholdValueErrors ||= await expansion.lake.parser.canFail(bound);
    return expansion.hoist(`${text} OFFSET 0`);
  } catch (error) {
    if (!isRefusal(error) || owns(outer.reader, place.schema)) throw error;
    // The reason would name what the view reads.
    if (hasReason(error, "VERSION_NOT_FOUND"))
      throw new LakehouseError(error.reason, `The view "${name}" can't be read at that version.`);
    throw denied(
      `The view "${name}" reads something that is gone, has changed, or that you may not read.`,
      "Ask its owner.",
    );
  }
}

/** An error that is about the SQL, and not about a limit or a service. */
export function isRefusal(error: unknown): error is LakehouseError {
  if (!(error instanceof LakehouseError) || error.reason === "STATEMENT_TOO_LARGE") return false;
  return ["INVALID_ARGUMENT", "NOT_FOUND", "PERMISSION_DENIED", "FAILED_PRECONDITION"].includes(error.code);
}
