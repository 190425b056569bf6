/**
 * What the guard reads in place of `table_changes`. The executor supplies every row that came or went. The reader's policy
 * is applied to those, and only then do the rows of one version cancel out, so a change that is hidden from them is none.
 */
import type { Snapshot, TableShape } from "@lakehouse/ducklake";
import { encodeVariant } from "@lakehouse/engine/faults";
import { changeColumns, changeTable } from "@lakehouse/plans";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Column, foldName, is, nullRow, quoteName, tokenize } from "@lakehouse/sql";
import { mayRead } from "../governance/access.ts";
import { type EffectivePolicy, type Governed, policiesFor } from "../governance/effective-policy.ts";
import { isTemporary } from "../governance/temporary.ts";
import { noLineage } from "../lineage/lineage.ts";
import type { ChangeCall } from "./change-calls.ts";
import { refuseIfClosed } from "./closed.ts";
import type { ProjectContext } from "./context.ts";
import type { Expansion, Scope } from "./expansion.ts";
import { lineageToday, refuseIfHeld, withOwnersSight } from "./inheritance.ts";
import { readPast, versionMissing } from "./kept-history.ts";
import { markRead } from "./marked-reads.ts";
import { applyPolicy } from "./policy.ts";
import { survivingColumns } from "./policy-query.ts";
import { noteRead } from "./relation.ts";
import { fullName, type PastTable, type Place, pastTable, placesNamed, tableNotFound } from "./resolve.ts";

const [sign, version] = changeColumns.map(({ name }) => quoteName(name));

/** Gives the name of its CTE. */
export async function expandChanges(expansion: Expansion, call: ChangeCall, scope: Scope): Promise<string> {
  const { context } = expansion;
  const { place, last } = await tableOf(context, call, scope);
  noteRead(expansion, place, scope);
  await readPast(expansion, place, { ...last, snapshot: call.from });
  const { first, before, compactions } = await unbrokenRange(context, place, last, call);

  const stretches = await stretchesOf(context, place, last, first, scope);
  const { effective, past } = stretches.at(-1) as Stretch;
  refuseIfClosed(context.project, place, past, scope);
  refuseIfHeld(context, scope, place, effective);
  const changed = stretches.findLastIndex((each) => meaningOf(each.effective) !== meaningOf(effective));
  if (changed >= 0)
    throw interrupted(place, "was given rows that other policies govern", stretches[changed + 1]?.past.snapshot.id);
  if (effective) expansion.narrowed.set(fullName(place), { named: true, effective });
  if (effective && !last.today) throw tableNotFound(context, scope.reader, call.parts);

  const relation = last.then;
  const today = last.today ?? relation;
  requireFeedable(place, relation, effective);
  expansion.columns.add(fullName(place), relation, undefined, false);
  if (expansion.purpose === "trace") {
    const read = { place, relation, today, from: expansion.tableName(relation) };
    const marked = await Array.fromAsync(stretches, (each) =>
      markRead(expansion, read, each.past, each.policies, scope),
    );
    const rows = marked.map((name) => `FROM ${name}`).join(" UNION ALL ");
    return expansion.hoist(
      `SELECT *, CAST(NULL AS VARCHAR) AS _change_type, CAST(NULL AS BIGINT) AS _version FROM (${rows})`,
    );
  }

  const from = expansion.usesNullRows
    ? expansion.hoist(nullRow([...relation.columns, ...changeColumns]))
    : quoteName(...changeTable(expansion.changeScans.length));
  if (!expansion.usesNullRows) {
    expansion.changeScans.push({
      tableId: BigInt(relation.id),
      from: BigInt(call.from.id),
      to: BigInt(call.to.id),
      compactions: compactions.map(BigInt),
      before: before && { schema: before.schema.name, table: before.name },
      after: { schema: relation.schema.name, table: relation.name },
      columns: relation.columns.map(({ name, type }) => ({ name, type })),
    });
  }
  if (!effective) return expansion.hoist(netChanges(from, relation.columns));
  const restricted = { place, relation, today, from };
  const shown = await applyPolicy(expansion, { ...restricted, passed: changeColumns }, effective, scope);
  const columns = survivingColumns(restricted).map(({ name, today: { type } }) => ({ name, type }));
  return expansion.hoist(netChanges(shown, columns));
}

/** The table that had the name at the last version. */
async function tableOf(context: ProjectContext, { parts, to }: ChangeCall, { reader }: Scope) {
  const [place] = placesNamed(context, parts, []).filter(({ schema, name }) => mayRead(reader, schema, name));
  if (!place) throw tableNotFound(context, reader, parts);
  if (isTemporary(place.schema) || place.relation?.kind === "view") {
    const message = `"${fullName(place)}" has no change feed: a view, a mount and a temporary table have none.`;
    throw new LakehouseError("INVALID_STATEMENT", message);
  }
  const last = await pastTable(context, place, to);
  if (!last && !place.relation) throw tableNotFound(context, reader, parts);
  if (!last || !mayRead(reader, place.schema, foldName(last.today?.name ?? place.name)))
    throw await versionMissing(context, place, to);
  return { place, last };
}

/** Throws unless rows alone lead from the table at `from` to that at `to`. `before` is unset if it didn't exist yet. */
async function unbrokenRange({ past }: ProjectContext, place: Place, last: PastTable, { from, to }: ChangeCall) {
  const { id } = last.then;
  const { created, lastChange, lastRevert, compactions } = await past.changes(place.schema, id, from, to);
  if (lastRevert > lastChange) throw interrupted(place, "lost commits in a failover", lastRevert);
  if (lastChange > from.id && lastChange > created) throw interrupted(place, "got other columns", lastChange);
  const shape = await past.shape(from);
  const before = shape.byId.get(id) as TableShape | undefined;
  const names = [place.name, foldName(last.then.name)];
  const schema = shape.schemas.values().find((each) => place.schema.lakeIds.includes(each.id));
  // Where snapshots have been pruned, so have the tables that ended there.
  const isKnown = async (): Promise<boolean> => from.id === 0 || !!(await past.byId(from.id + 1));
  const isOther = names.some((name) => (schema?.relations.get(name) ?? before) !== before);
  if (isOther || (before ? before.schema !== schema : !(await isKnown())))
    throw interrupted(place, "was replaced", await namedSince(past, place, id, created, to));
  return { first: Math.max(from.id, created), before, compactions };
}

/** The version from which a table has had its name: the one that made it, or its last rename. */
async function namedSince(past: ProjectContext["past"], place: Place, tableId: number, created: number, to: Snapshot) {
  const versions = await past.versions(place.schema, "", tableId);
  return versions.find(({ version, operation }) => operation === "rename" && version <= to.id)?.version ?? created;
}

function interrupted(place: Place, what: string, version: number | undefined): LakehouseError {
  const name = fullName(place);
  return new LakehouseError("FEED_INTERRUPTED", `"${name}" ${what}, so start again from version ${version}.`, {
    hint: `Read ${name} AT (VERSION => ${version}) whole, and then its changes after that version.`,
  });
}

/** Versions that have one lineage, and so one policy for the reader. */
interface Stretch {
  /** Its snapshot has the id of the first of them. */
  past: PastTable;
  policies: ReturnType<typeof policiesFor>;
  effective: EffectivePolicy | undefined;
}

async function stretchesOf(context: ProjectContext, place: Place, last: PastTable, first: number, scope: Scope) {
  const { project, past: history } = context;
  const { then, snapshot } = last;
  const names = [
    ...new Set([...last.names, ...(await history.laterNames(place.schema, then.id, { ...snapshot, id: first }))]),
  ];
  const lineages = await history.lineages(place.schema, then.id, first, snapshot.id);
  return lineages.map(({ since, lineage }): Stretch => {
    const past = { ...last, names, snapshot: { ...snapshot, id: since }, lineage: lineage ?? noLineage };
    const governed: Governed = [names, lineageToday(past)];
    const policies = policiesFor(scope.subject, project, place.schema, ...governed);
    return { past, policies, effective: withOwnersSight(context, scope, place.schema, policies, governed) };
  });
}

function meaningOf(effective: EffectivePolicy | undefined): string {
  const { filters = [], masks = [], unseen } = effective ?? {};
  return JSON.stringify([filters, [...masks], unseen], (key, value) => (key === "schema" ? value.id : value));
}

function requireFeedable(place: Place, { columns }: TableShape, effective: EffectivePolicy | undefined): void {
  const name = fullName(place);
  const taken = ["_change_type", "_version", ...changeColumns.map((column) => column.name)];
  const clash = columns.find((column) => taken.includes(foldName(column.name)));
  if (clash) {
    const message = `"${name}" has no change feed, because the feed needs the name of its column "${clash.name}".`;
    throw new LakehouseError("FAILED_PRECONDITION", message, { hint: "Rename that column." });
  }
  const rules = [
    ...(effective?.filters.map(({ filter }) => filter) ?? []),
    ...(effective?.masks.values().map(({ expression }) => expression) ?? []),
  ];
  const isColumn = columns.some((column) => foldName(column.name) === place.name);
  // Such a rule would take the feed's own two columns for the table's.
  const takesWholeRow = (rule = ""): boolean =>
    tokenize(rule).some((token, index, all) => {
      const [before, after] = [all[index - 1], all[index + 1]];
      if (is(token, "*")) return is(before, ".");
      if (is(token, "columns")) return is(after, "(");
      const isName = token.kind === "word" || token.kind === "quoted";
      return isName && foldName(token.value) === place.name && !isColumn && !is(before, ".") && !is(after, ".");
    });
  if (rules.some(takesWholeRow)) {
    const message = `You can't read the changes of "${name}", because a policy on it takes its rows whole.`;
    throw new LakehouseError("FAILED_PRECONDITION", message, {
      hint: "Its owner can name the columns in that policy.",
    });
  }
}

/** Of a version's equal rows, as many stay as came or went on balance. */
function netChanges(rows: string, columns: Column[]): string {
  const values = columns.map(({ name }) => quoteName(name));
  const keys = columns.map(({ name, type }) => {
    // A variant's text doesn't show the types in it. The cast is for a digest, which is text.
    if (type === "VARIANT") return encodeVariant(`CAST(${quoteName(name)} AS VARIANT)`);
    // Equal floats may still differ, as the two zeros do.
    return /FLOAT|DOUBLE/.test(type) ? `CAST(${quoteName(name)} AS VARCHAR)` : quoteName(name);
  });
  const alike = `PARTITION BY ${[version, ...keys]}`;
  return `SELECT ${values}, CASE WHEN ${sign} > 0 THEN 'insert' ELSE 'delete' END AS _change_type, ${version} AS _version FROM ${rows}
    QUALIFY row_number() OVER (${alike}, ${sign}) <= ${sign} * sum(${sign}) OVER (${alike})`;
}
