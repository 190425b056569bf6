/** The event log. An event is inserted in the same transaction as the change that it reports, as in an outbox. */
import { create, type DescMessage, type MessageInitShape, toJson } from "@bufbuild/protobuf";
import type { Database, Queryable } from "@lakehouse/database";
import { currentTraceparent } from "@lakehouse/runtime";
import { placeOf } from "./audience.ts";

export interface Event {
  type: string;
  project: string;
  subject: string;
  data: unknown;
}

export interface LoggedEvent extends Event {
  id: string;
  time: Date;
  sequence: number;
  schemaId: number | null;
  traceparent: string | null;
}

/** An event from another service, which may already have its id, its time and its trace. */
export type SentEvent = Event & Partial<Record<"id" | "time" | "traceparent", string>>;

export const source = "/lakehouse";

export function eventData<Schema extends DescMessage>(schema: Schema, data: MessageInitShape<Schema>): unknown {
  return toJson(schema, create(schema, data), { alwaysEmitImplicit: true });
}

/** A commit's event joins the trace of its statement, and any other the trace that is running. */
export async function appendEvents(transaction: Queryable, events: SentEvent[]): Promise<void> {
  const rows = events.map((event) => ({ traceparent: currentTraceparent(), ...event, schema: placeOf(event).schema }));
  await transaction.query(
    `INSERT INTO catalog.events (id, time, type, project, subject, data, schema_id, traceparent)
     SELECT coalesce(id, gen_random_uuid()), coalesce(time, now()), type, project, subject, data,
       (SELECT id FROM catalog.schemas WHERE (project, name) = (event.project, event.schema)),
       CASE WHEN data ? 'statementIds' THEN (
         SELECT traceparent FROM catalog.audit_records WHERE statement_id = (data->'statementIds'->>0)::uuid
         ORDER BY attempt DESC LIMIT 1
       ) ELSE nullif(traceparent, '') END
     FROM json_to_recordset($1) AS event(
       id uuid, time timestamptz, type text, project text, subject text, data jsonb, schema text, traceparent text)
     ON CONFLICT (id) DO NOTHING`,
    [JSON.stringify(rows)],
  );
}

/**
 * Gives new events their sequences, and returns the last. One replica does it at a time, so whoever sees a sequence
 * sees every lower one, and a cursor never passes an event by.
 */
export async function numberEvents(database: Database): Promise<number> {
  const [log] = await database.query<{ sequence: number; waiting: boolean }>(
    `SELECT sequence, EXISTS (SELECT FROM catalog.events WHERE sequence IS NULL) AS waiting
     FROM catalog.event_cursors WHERE name = 'log'`,
    [],
  );
  if (!log?.waiting) return log?.sequence ?? 0;
  return database.transaction(async (transaction) => {
    await transaction.query("SELECT FROM catalog.event_cursors WHERE name = 'log' FOR UPDATE", []);
    const [moved] = await transaction.query<{ sequence: number }>(
      `WITH numbered AS (
         UPDATE catalog.events SET sequence = log.sequence + waiting.place
         FROM catalog.event_cursors log, (
           SELECT position, row_number() OVER (ORDER BY position) AS place
           FROM catalog.events WHERE sequence IS NULL ORDER BY position LIMIT 10000
         ) waiting
         WHERE log.name = 'log' AND events.position = waiting.position RETURNING 1
       )
       UPDATE catalog.event_cursors SET sequence = sequence + (SELECT count(*) FROM numbered)
       WHERE name = 'log' RETURNING sequence`,
      [],
    );
    return moved?.sequence ?? 0;
  });
}

export function eventsAfter(database: Queryable, sequence: number, limit: number): Promise<LoggedEvent[]> {
  return database.query<LoggedEvent>(
    `SELECT id, time, type, project, subject, data, sequence, schema_id AS "schemaId", traceparent
     FROM catalog.events WHERE sequence > $1 ORDER BY sequence LIMIT $2`,
    [sequence, limit],
  );
}
