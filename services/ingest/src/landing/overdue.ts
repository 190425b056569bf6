import type { Database } from "@lakehouse/database";
import type { ZoneSource } from "@lakehouse/proto/internal";
import { SourceOverdueSchema } from "@lakehouse/proto/lakehouse/events/v1/events_pb";
import { announce } from "../outbox.ts";

/** Raises one event each time a source is silent for longer than its interval, however many replicas notice. */
export async function announceIfOverdue(
  database: Database,
  project: string,
  { source, createTimeMs }: ZoneSource,
): Promise<void> {
  if (!source?.expectEverySeconds) return;
  await database.transaction(async (transaction) => {
    const [silence] = await transaction.query<{ since: Date }>(
      `INSERT INTO ingest.silences SELECT $1, $2, since
       FROM (SELECT greatest(max(landed_at), $3) AS since FROM ingest.loads WHERE project = $1 AND source = $2) last
       WHERE since + $4 * interval '1 s' < now()
       ON CONFLICT (project, source) DO UPDATE SET since = excluded.since WHERE silences.since < excluded.since
       RETURNING since`,
      [project, source.name, new Date(Number(createTimeMs)), source.expectEverySeconds],
    );
    if (!silence) return;
    const data = { project, source: source.name, silentSince: silence.since.toISOString() };
    await announce(
      transaction,
      { type: "lakehouse.source.overdue", project, subject: source.name },
      SourceOverdueSchema,
      data,
    );
  });
}
