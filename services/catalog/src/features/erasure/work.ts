/** Plans an erasure's statements. Their audit records say what was done to which table, and never hold the condition. */

import type { ErasureWork, FileRewrite, LoadCount } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName, quoteName, quoteText } from "@lakehouse/sql";
import type { Decision } from "../../core/decide/decide.ts";
import { type Asker, change, nothingToDo } from "../../core/decide/decision.ts";
import { loadColumns } from "../../core/decide/layers.ts";
import { rewriteStep, uncutFiles } from "../../core/decide/rewrite-step.ts";
import { engineName, targetOf } from "../../core/decide/targets.ts";
import { denied } from "../../core/governance/access.ts";
import { targetKey } from "../../core/governance/names.ts";
import { fullName, placesNamed } from "../../core/guard/resolve.ts";
import { impersonateById } from "../../core/identity/impersonation.ts";
import type { Catalog, WorkKind } from "../../core/service/index.ts";
import { asJsonRows, decideCount, decideDeletion, erasablePlace, requireOwner } from "./conditions.ts";
import { type Erasure, idempotencyOfDeletion, openConditions, placeNow, readErasure } from "./records.ts";

const descriptions = {
  preview: "Count the rows that an erasure would remove",
  delete: "Erase rows",
  recount: "Count the rows that an erasure has left",
  rewrite: "Rewrite files for an erasure",
  countLoads: "Count the rows of loads for an erasure",
};

export const erasureWork: WorkKind<ErasureWork> = ({ erasureId, step }, { project }, catalog) => {
  if (!step.case) throw new LakehouseError("INVALID_REQUEST", "The request names no step.");
  const known = { action: "lakehouse.statement.erasure", sql: `-- ${descriptions[step.case]}` };
  if (step.case === "preview") {
    const { schema, table } = step.value;
    return {
      known: { ...known, details: { table: `${schema}.${table}`.slice(0, 200) } },
      prepare: () => ({
        decide: async (asker) => decideCount(asker, await erasablePlace(asker, step.value), step.value),
      }),
    };
  }

  let erasure: Erasure;
  return {
    known: { ...known, details: { erasureId } },
    unlimited: true,
    async authenticate(governance, call) {
      const service = step.case === "countLoads" ? "ingest" : "maintenance";
      if (call.service !== service) throw denied(`Only ${service} may ask for this step of an erasure.`);
      erasure = await readErasure(catalog.database, erasureId);
      const requester = erasure.project === project && impersonateById(governance, erasure.requester_id);
      if (!requester) throw denied("Whoever asked for the erasure is disabled.");
      return requester;
    },
    prepare: () => ({
      idempotency: step.case === "delete" ? idempotencyOfDeletion(erasureId, step.value) : undefined,
      decide: (asker) => decideStep(catalog, asker, erasure, step),
    }),
  };
};

function decideStep({ settings }: Catalog, asker: Asker, erasure: Erasure, step: ErasureWork["step"]) {
  if (step.case === "rewrite") return decideRewrite(asker, step.value);
  if (step.case === "countLoads") return decideLoadCount(asker, erasure, step.value);
  const index = Number(step.value);
  const table = erasure.tables[index];
  const condition = openConditions(settings.LAKEHOUSE_SECRET_KEYS, erasure)[index];
  if (!table || !condition) throw new LakehouseError("INVALID_REQUEST", "The erasure has no such table.");
  // The recount takes no shortcut: one that made the DELETE miss a row could hide it from the count too.
  asker.expansion.flags.takesNoShortcut = step.case === "recount";
  const decide = step.case === "delete" ? decideDeletion : decideCount;
  return decide(asker, requireOwner(asker, placeNow(asker.context, table)), {
    where: condition,
    defaultSchema: table.defaultSchema,
  });
}

/** A no-op UPDATE moves a file's live rows to new files, and DuckLake then ends the emptied file. */
async function decideRewrite(asker: Asker, { tableId, groups }: FileRewrite): Promise<Decision> {
  const { context, expansion } = asker;
  const table = context.shape.byId.get(Number(tableId));
  const [place] = table ? placesNamed(context, [table.schema.name, table.name], []) : [];
  if (!place || table?.kind !== "table") return nothingToDo;
  const upkeep = { targets: [targetOf(place)], upkeep: true };
  if (groups.length === 0) {
    expansion.flags.meetsTemplateTokens = table.holdsTemplateTokens;
    const clustering = await context.clustering(place, table.columns);
    const step = rewriteStep(place, table, clustering, { replacedTableId: tableId });
    return { steps: [step], ...upkeep, ...uncutFiles };
  }
  const column = quoteName(table.columns[0]?.name ?? "");
  const update = `UPDATE ${engineName(asker, place)} SET ${column} = ${column}`;
  const inFiles = (names: string[]): string => `split_part(filename, '/', -1) IN (${names.map(quoteText)})`;
  // A user column named `filename` shadows DuckLake's virtual column, so then every file is rewritten.
  const steps = table.columns.some(({ name }) => foldName(name) === "filename")
    ? [change(update)]
    : groups.map(({ names }) => change(`${update} WHERE ${inFiles(names)}`));
  return { steps, ...upkeep };
}

function decideLoadCount(asker: Asker, { tables }: Erasure, { target, loadIds }: LoadCount): Decision {
  const places = tables.map((table) => placeNow(asker.context, table));
  const place = places.find(({ schema, name }) => targetKey(schema, name) === target);
  if (!place) throw new LakehouseError("INVALID_REQUEST", "The erasure has no such table.");
  asker.expansion.read.add(fullName(place));
  const stamped =
    place.relation?.kind === "table" && place.relation.columns.some(({ name }) => name === loadColumns.id);
  const text = stamped
    ? `SELECT ${loadColumns.id}, count(*) FROM ${engineName(asker, place)}
       WHERE ${loadColumns.id} IN (${loadIds.map(quoteText)}) GROUP BY 1`
    : "SELECT 0 WHERE false";
  return { read: { case: "read", value: { sql: { text }, delivery: asJsonRows } }, warnings: [] };
}
