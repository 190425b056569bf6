/** Puts a drop through the gate as its source says: options, declared columns, checks, and the rule for change. */

import { FileRefusal, type Finding } from "@lakehouse/delimited";
import { parseReadOptions } from "@lakehouse/inference";
import type { ProjectRef, ZoneSource } from "@lakehouse/proto/internal";
import type { Source } from "@lakehouse/proto/v1";
import type { Call } from "@lakehouse/rpc";
import type { Column } from "@lakehouse/sql";
import { named } from "@lakehouse/statements";
import type { Passed } from "../gate/gate.ts";
import { matchName } from "../gate/names.ts";
import type { Ingest } from "../ingest.ts";
import { keyColumn, limitsOf, type Staging } from "../staging.ts";
import type { LoadRow } from "./records.ts";

export interface FoundSource extends Pick<ZoneSource, "target" | "stopped"> {
  project: ProjectRef;
  source: Source;
}

export async function findSource({ landing }: Ingest, project: string, name: string): Promise<FoundSource | undefined> {
  const zone = (await landing.listZones({})).zones.find((each) => each.project?.name === project);
  const found = zone?.sources.find(({ source }) => source?.name === name);
  return found?.source && { ...found, source: found.source, project: named(zone?.project) };
}

export interface SpooledDrop extends Pick<LoadRow, "id" | "way" | "file_name"> {
  path: string;
  folder: string;
  checksum: string;
}

/** The call carries no token: catalog takes the principal from the source's definition. */
export async function passAsSource(
  ingest: Ingest,
  { project, source }: FoundSource,
  { id: loadId, way, file_name: fileName, path, folder, checksum }: SpooledDrop,
  call: Call,
): Promise<Staging> {
  const { name, schema, table, mode, checks } = source;
  const statementId = crypto.randomUUID();
  const aim = { source: name, schema, table, mode };
  const prepared = await ingest.planning.prepareLoad({ ...aim, statementId, project: project.name }, call);
  const options = parseReadOptions({
    ...source.read,
    ...(way === "rows" && { format: "json", encoding: "", records: "" }),
    columnTypes: source.columns.map((column) => `${column.name}=${column.type}`),
  });
  const request = { path, folder, fileName, options, checks, target: prepared.columns, limits: limitsOf(ingest) };
  const passed = await ingest.workroom.pass(`${project.name}/${name}`, request, call.signal);

  const changes = schemaChanges(prepared.columns, source.columns, passed);
  if (source.schemaChange === "refuse" && changes.length > 0)
    throw new FileRefusal(changes, "The source's rule for schema change is `refuse`.");
  const notes = prepared.columns.length > 0 ? changes.map(({ column, reason }) => `Column "${column}": ${reason}`) : [];
  const keys = source.keys.map((key) => keyColumn(key, passed));
  const load = { ...aim, loadId, keys, columns: passed.columns, fileName, checksum };
  return { statementId, prepared, passed: { ...passed, notes: [...passed.notes, ...notes] }, load };
}

/** How a file differs from its table or, before there is one, from the declared columns, which the gate has enforced. */
function schemaChanges(table: Column[], declared: Column[], { columns }: Passed): Finding[] {
  if (table.length + declared.length === 0) return [];
  const names = columns.map(({ name }) => name);
  const isDeclared = (name: string): boolean => declared.some((column) => matchName(column.name, names) === name);
  const changed = columns.flatMap(({ name: column, type }): Finding[] => {
    const old = table.find(({ name }) => name === column)?.type;
    if (isDeclared(column) || old === type) return [];
    return [{ column, reason: old ? `It widens from ${old} to ${type}.` : "It is new." }];
  });
  const missing = table.filter(({ name }) => !names.includes(name));
  return [...changed, ...missing.map(({ name }) => ({ column: name, reason: "The file doesn't have it." }))];
}
