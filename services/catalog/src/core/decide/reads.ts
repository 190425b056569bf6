/** Decides queries, EXPLAIN, DESCRIBE HISTORY and the forms of SHOW that DuckDB lacks. */
import { type Delivery, Explain, type SqlWork } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { inlineRows, type Name, ordersResult, type Read, type Spliced, sourceOf } from "@lakehouse/sql";
import { denied, mayRead, owns } from "../governance/access.ts";
import { effectivePolicyFor, policiesOn } from "../governance/effective-policy.ts";
import type { Scope } from "../guard/expansion.ts";
import { misfit } from "../guard/policy.ts";
import { checkPreview } from "../guard/relation.ts";
import { fullName, placesNamed, tableNotFound } from "../guard/resolve.ts";
import { rewriteQuery } from "../guard/rewrite.ts";
import { withoutNeedlessBarriers } from "./barriers.ts";
import type { Asker, PlanWork, Request } from "./decision.ts";
import { blankWarnings } from "./protection.ts";
import { digestOf, type Shortcuts, shortcutsFor } from "./shortcuts.ts";
import { showCreate, showMacros } from "./show-create.ts";
import { showGrants } from "./show-grants.ts";

const defaultMaxRows = 10_000;
const highestMaxRows = 1_000_000;
const explainModes = { plan: Explain.PLAN, analyze: Explain.ANALYZE };

export async function decideRead(
  request: Request,
  read: Read,
  { delivery: wanted, skipCache }: SqlWork,
): Promise<PlanWork> {
  const delivery = withDefaults(wanted);
  if (read.kind !== "query") return { case: "read", value: { sql: { text: await listing(request, read) }, delivery } };
  const guarded = await rewriteQuery(request.expansion, request.source, read.query, request.scope);
  const sql = await withoutNeedlessBarriers(request, read.query, guarded);
  const shortcuts = await shortcutsFor(request, sql.text, read.explain ? undefined : delivery, skipCache);
  // Both modes give the same columns, and only one runs the query.
  const mode = read.explain === "analyze" && delivery?.form.case !== "columns" ? "analyze" : "plan";
  const ordered = ordersResult((request.postgres ? sourceOf(request.postgres.original) : request.source).tokens);
  const explain = read.explain && explainModes[mode];
  return {
    case: "read",
    value: { delivery, ordered, explain, ...withSpelling(sql, shortcuts, request.postgres?.spelling) },
  };
}

function listing(request: Request, read: Exclude<Read, { kind: "query" }>): string | Promise<string> {
  switch (read.kind) {
    case "history":
      return history(request, read.table);
    case "grants":
      return showGrants(request, read);
    case "macros":
      return showMacros(request);
    case "create":
      return showCreate(request, read);
  }
}

/** It comes after the guard, so that it neither keeps a barrier up nor keeps like reads from sharing what is cached. */
function withSpelling(sql: Spliced, shortcuts: Shortcuts, { before = "", after = "" } = {}) {
  if (!before) return { sql, ...shortcuts };
  const { scans, columnsKey, resultKey } = shortcuts;
  return {
    ...shortcuts,
    sql: { text: before + sql.text + after },
    scans: scans?.map((scan) => ({ ...scan, offset: (scan.offset ?? 0) + before.length })),
    columnsKey: columnsKey && digestOf([columnsKey, before]),
    resultKey: resultKey && digestOf([resultKey, before]),
  };
}

export function withDefaults(delivery: Delivery | undefined): Delivery | undefined {
  if (delivery?.form.case !== "rows") return delivery;
  const maxRows = delivery.form.value.maxRows || defaultMaxRows;
  if (maxRows < 0 || maxRows > highestMaxRows) {
    throw new LakehouseError("INVALID_REQUEST", "maxRows must be between 1 and 1,000,000.", {
      hint: "A download has no limit.",
    });
  }
  return { ...delivery, form: { case: "rows", value: { ...delivery.form.value, maxRows } } };
}

async function history({ context, scope, expansion }: Request, { parts }: Name): Promise<string> {
  const place = placesNamed(context, parts, scope.searchPath).find(({ schema, name }) =>
    mayRead(scope.reader, schema, name),
  );
  const versions = place ? await context.past.versions(place.schema, place.name, place.relation?.id) : [];
  if (!place || versions.length === 0) throw tableNotFound(context, scope.reader, parts);
  checkPreview(scope, place);
  const names = [place.name, ...(await context.past.successors(place.schema, place.name))];
  if (effectivePolicyFor(scope.subject, context.project, place.schema, names)) {
    throw denied(`A policy restricts what you see of "${fullName(place)}", and its history would tell of the rest.`);
  }
  const former = await context.past.formerLineages(place.schema, place.name, place.relation?.id);
  const hidden = former
    .filter(({ lineage }) => effectivePolicyFor(scope.subject, context.project, place.schema, names, lineage))
    .flatMap(({ spans }) => spans);
  const isHidden = (version: number): boolean => hidden.some(([first, last]) => version >= first && version <= last);
  expansion.read.add(fullName(place));
  return inlineRows(
    {
      version: "BIGINT",
      time: "TIMESTAMPTZ",
      operation: "VARCHAR",
      principal: "VARCHAR",
      rows_affected: "BIGINT",
      statement_id: "VARCHAR",
      readable: "BOOLEAN",
    },
    versions.map((version) => ({ ...version, ...(isHidden(version.version) && { rows_affected: null }) })),
  );
}

/** Warns a table's owner if its policy no longer fits it, or if the principal whom they preview as has no grant. */
export async function readWarnings({ context, caller, scope, expansion }: Asker & { scope: Scope }): Promise<string[]> {
  const warnings = blankWarnings(context, expansion);
  for (const name of expansion.read) {
    const [place] = placesNamed(context, name.split("."), []);
    if (!place?.relation || !owns(caller, place.schema)) continue;
    if (!mayRead(scope.subject, place.schema, place.name))
      warnings.push(`${scope.subject.name} has no grant on "${name}" yet.`);
    const policies = policiesOn(context.project, place.schema, [place.name]);
    const problem = await misfit(context, { ...place, relation: place.relation }, policies, caller);
    if (problem) warnings.push(`Readers are being refused. ${problem.message}`);
  }
  return warnings;
}
