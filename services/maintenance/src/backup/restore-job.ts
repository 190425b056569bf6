/** The job that brings one table or schema back from a backup, into the live lake, by plans like any other write. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import { type Backup, openBackup, openExtractor } from "@lakehouse/backup";
import type { RelationShape } from "@lakehouse/ducklake";
import { RecoveryService, type RestoreWorkSchema } from "@lakehouse/proto/internal";
import { createClient } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Project } from "@lakehouse/storage/keys";
import type { JobKind } from "../jobs/index.ts";
import { locationOf } from "./records.ts";

export interface RestoreOrder {
  restoreId: string;
  project: Project;
  stagingPrefix: string;
  backup: string;
  schema: string;
  /** Empty for the whole schema. */
  table: string;
  /** Those since the backup. An order of an earlier release has none. */
  erasures?: string[];
}

export const restoreJob: JobKind<RestoreOrder> = {
  name: "restore",
  async perform(run, { restoreId, project, stagingPrefix, schema, table, backup: name, erasures = [] }) {
    const { settings, ledger, storage, catalog, driver } = run.maintenance;
    await using location = locationOf(settings);
    const backup = await openBackup(location, name);
    const signal = run.call.signal;
    await using extractor = await openExtractor(backup, { project, stagingPrefix, ledger, storage, settings, signal });
    const saved = extractor.shape.schemas.get(schema);
    const rules = await savedRules(backup, project.name, schema);
    const relations = [...(saved?.relations ?? [])].filter(([name]) => !table || name === table);
    if (!saved || !rules || (table && relations.length === 0)) {
      const what = table ? `table "${schema}.${table}"` : `schema "${schema}"`;
      throw new LakehouseError(table ? "TABLE_NOT_FOUND" : "SCHEMA_NOT_FOUND", `The backup ${name} has no ${what}.`);
    }
    const closed = await closedIn(backup, project.name);
    const isClosed = ({ id }: RelationShape): boolean => closed.has(id) || closed.has(saved.id);
    if (table && relations.some(([, relation]) => isClosed(relation))) {
      throw new LakehouseError("TABLE_CLOSED", `"${schema}.${table}" was closed when the backup ${name} was taken.`, {
        hint: "Use an earlier backup.",
      });
    }

    const originOf = await origins(backup, project.name, JSON.parse(rules).schema);

    async function commit(part: MessageInitShape<typeof RestoreWorkSchema>["part"], origin?: string) {
      const work = { case: "restore", value: { restoreId, part, origin } } as const;
      const { outcome, warnings } = await driver.run({ project: project.name, work }, run.call);
      for (const warning of warnings) await run.note(warning);
      return { rows: Number(outcome.rowCount) };
    }
    async function setRules(open: boolean) {
      const request = { restoreId, savedRules: rules, open };
      const { warnings } = await createClient(RecoveryService, catalog).restoreRules(request, run.call);
      for (const warning of warnings) await run.note(warning);
      return {};
    }
    async function bringBack(relation: RelationShape) {
      await using _rows = relation.kind === "table" ? await extractor.stage(relation) : undefined;
      return await commit(
        { case: "relation", value: JSON.stringify({ ...relation, schema: undefined }) },
        JSON.stringify(originOf(relation.id)),
      );
    }

    if (!table) {
      await run.step("create the schema", async () => {
        await commit({ case: "savedRules", value: rules });
        if (saved.comment) await commit({ case: "schemaComment", value: saved.comment });
        return {};
      });
    }
    await run.step("set policies", () => setRules(false));
    for (const [name, relation] of relations) {
      if (isClosed(relation)) await run.note(`"${name.slice(0, 200)}" was closed then, and is left out.`);
      else await run.step(`restore ${name}`, () => bringBack(relation));
    }
    for (const macro of table ? [] : (saved.macros?.values() ?? []))
      await run.step(`restore ${macro.name}`, () => bringBack(macro));
    await run.step("set grants", () => setRules(true));
    for (const erasure of erasures) await run.note(`Repeat this erasure on the copy: ${erasure}.`);
    await run.note(`Rows that were erased after ${backup.time} are back in the copy. Repeat those erasures on it.`);
  },
};

/** DuckLake ids of the tables and schemas that were closed at the backup. Its policies may not fit them. */
async function closedIn(backup: Backup, project: string): Promise<Set<number>> {
  const rows = await Array.fromAsync(backup.records("catalog", "closed_tables"));
  return new Set(rows.filter((row) => row.project === project).map((row) => Number(row.lake_id)));
}

/** Gives what the backup knows of where each of a schema's tables came from, as catalog's `Origin`. */
async function origins(backup: Backup, project: string, schema: { id: string }) {
  const all = (table: string) => Array.fromAsync(backup.records("catalog", table));
  const { snapshotId = 0 } = backup.projects.find(({ name }) => name === project) ?? {};
  const cursor = (await all("projects")).find(({ name }) => name === project);
  const isComplete = cursor?.traced_id === null && Number(cursor.settled_id) >= snapshotId;
  const present = (await all("table_lineages")).filter(
    (row) => row.schema_id === schema.id && row.end_snapshot === null,
  );
  const digests = new Map(present.map((row) => [Number(row.table_id), row.digest]));
  const lineages = new Map((await all("lineages")).map((row) => [row.digest, row.lineage]));
  return (tableId: number) => ({
    schema,
    snapshotId,
    isComplete,
    lineage: JSON.parse(lineages.get(digests.get(tableId)) ?? "null"),
  });
}

/** The rows of catalog's tables that concern a schema, as JSON. Only catalog makes sense of them. */
async function savedRules(backup: Backup, project: string, name: string): Promise<string | undefined> {
  async function rows(table: string, where: Record<string, string>) {
    const all = await Array.fromAsync(backup.records("catalog", table));
    return all.filter((row) => Object.entries(where).every(([column, value]) => row[column] === value));
  }
  const [schema] = await rows("schemas", { project, name });
  if (!schema) return undefined;
  const rules: Record<string, unknown> = { schema, tag_policies: await rows("tag_policies", { project }) };
  for (const table of ["policies", "tags", "grants", "table_checks"])
    rules[table] = await rows(table, { schema_id: String(schema.id) });
  return JSON.stringify(rules);
}
