/** Reads the history that triggers keep: each fact of governance, with the time for which it held. */
import type { Queryable } from "@lakehouse/database";
import type { Policy, Privilege, TagPolicy } from "../../core/governance/state.ts";

/** In milliseconds since 1970. `end` is exclusive, and infinite if the period hasn't ended. */
export interface Period {
  start: number;
  end: number;
}

type OnTable = { schema_id: number; table_name: string };

interface Facts {
  principals: { id: string; name: string; disabled: boolean };
  groups: { id: string; name: string };
  group_members: { group_id: string; principal_id: string };
  schemas: { id: number; project: string; name: string; owner_id: string | null };
  grants: OnTable & { privilege: Privilege; grantee_id: string };
  view_sources: OnTable & { source: string };
  policies: OnTable & { policy: Policy };
  tags: OnTable & { column_name: string; tag: string };
  shares: { id: string; name: string };
  shared_tables: OnTable & { share_id: string; policy: Policy };
  recipients: { id: string; share_id: string; folded_label: string };
  recipient_tokens: { recipient_id: string; expires_at: string; revoked_at: string | null };
  tag_policies: { project: string; tag: string; policy: TagPolicy };
}

export type Held<Source extends keyof Facts> = Facts[Source] &
  Period & { position: number; startedBy: string; endedBy: string };
export type History<Source extends keyof Facts> = { [Each in Source]: Held<Each>[] };

/** The facts that held at any time in the period, oldest first. */
export async function readHistory<Source extends keyof Facts>(
  database: Queryable,
  sources: readonly Source[],
  { start, end }: Period,
): Promise<History<Source>> {
  const rows = await database.query<{
    id: number;
    source: Source;
    fact: object;
    started_at: Date;
    ended_at: Date | null;
    started_by: string;
    ended_by: string;
  }>(
    "SELECT * FROM catalog.history WHERE source = ANY($1) AND started_at <= $3 AND (ended_at >= $2) IS NOT FALSE ORDER BY id",
    [sources, new Date(start), new Date(end)],
  );
  const held = (row: (typeof rows)[number]): object => ({
    ...row.fact,
    position: row.id,
    start: row.started_at.getTime(),
    end: row.ended_at?.getTime() ?? Number.POSITIVE_INFINITY,
    startedBy: row.started_by,
    endedBy: row.ended_by,
  });
  return Object.fromEntries(
    sources.map((source) => [source, rows.filter((row) => row.source === source).map(held)]),
  ) as History<Source>;
}

/** Returns the intersection of the periods, or an empty list if there is none. */
export function overlap(...periods: Period[]): Period[] {
  const start = Math.max(...periods.map((each) => each.start));
  const end = Math.min(...periods.map((each) => each.end));
  return start < end ? [{ start, end }] : [];
}
