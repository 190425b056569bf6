/**
 * A service inserts each event in the transaction that makes the change, and later drains them into catalog's log. The
 * table has `position`, `id` and `time`, which Postgres fills, and `type`, `project`, `subject`, `data` and
 * `traceparent` as text.
 */

import { create, type DescMessage, type MessageInitShape, toJsonString } from "@bufbuild/protobuf";
import type { Database, Queryable } from "@lakehouse/database";
import { EventLogService } from "@lakehouse/proto/internal";
import { type Channel, createClient } from "@lakehouse/rpc";
import { currentTraceparent } from "@lakehouse/runtime";
import type { CloudEvent } from "./event.ts";
import { eventLag } from "./lag.ts";

export interface Outbox {
  announce<Schema extends DescMessage>(
    transaction: Queryable,
    event: Pick<CloudEvent, "type" | "project" | "subject">,
    schema: Schema,
    data: MessageInitShape<Schema>,
  ): Promise<void>;
  /** Replicas may send the same events, and a crash may send them again: catalog keeps each id once. */
  drain(database: Database, catalog: Channel): Promise<void>;
}

const batchSize = 500;

export function outboxIn(table: string): Outbox {
  let oldest: Date | undefined;
  eventLag.follow(() => [
    { labels: { stage: table }, value: oldest ? Math.max(Date.now() - oldest.getTime(), 0) / 1000 : 0 },
  ]);
  return {
    async announce(transaction, { type, project, subject }, schema, data) {
      const json = toJsonString(schema, create(schema, data), { alwaysEmitImplicit: true });
      const text = `INSERT INTO ${table} (type, project, subject, data, traceparent) VALUES ($1, $2, $3, $4, $5)`;
      await transaction.query(text, [type, project, subject, json, currentTraceparent()]);
    },
    async drain(database, catalog) {
      const rows = await database.query<{ position: number; time: Date; traceparent: string | null }>(
        `SELECT * FROM ${table} ORDER BY position LIMIT $1`,
        [batchSize],
      );
      oldest = rows[0]?.time;
      if (rows.length === 0) return;
      const events = rows.map((row) => ({ ...row, time: row.time.toISOString(), traceparent: row.traceparent ?? "" }));
      await createClient(EventLogService, catalog).appendEvents({ events });
      await database.query(`DELETE FROM ${table} WHERE position = ANY($1)`, [rows.map(({ position }) => position)]);
    },
  };
}
