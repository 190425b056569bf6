import { type CopyContent, PublishingService, type WantedCopy } from "@lakehouse/proto/internal";
import { createClient } from "@lakehouse/rpc";
import type { Maintenance } from "../maintenance.ts";
import type { Named } from "./records.ts";

/** An empty project, schema or table matches all. */
export async function wantedCopies({ catalog }: Maintenance, { project, schema, table }: Named): Promise<WantedCopy[]> {
  return (await createClient(PublishingService, catalog).listWantedCopies({ project, schema, table })).copies;
}

export function contentOf(wanted: WantedCopy | undefined): CopyContent | undefined {
  return wanted?.standing.case === "content" ? wanted.standing.value : undefined;
}

export function nameOf({ project, schema, table }: WantedCopy): Named {
  return { project: project?.name ?? "", schema, table };
}

export const keyOf = ({ project, schema, table }: Named): string => `${project}.${schema}.${table}`;
