/** An event is written in the transaction of what it tells, and drains from here into catalog's log. */
import { create, type DescMessage, type MessageInitShape, toJsonString } from "@bufbuild/protobuf";
import type { Queryable } from "@lakehouse/database/database";
import type { Ingest } from "./ingest.ts";

const batchSize = 500;

export async function announce<Schema extends DescMessage>(
  transaction: Queryable,
  { type, project, subject }: { type: string; project: string; subject: string },
  schema: Schema,
  data: MessageInitShape<Schema>,
): Promise<void> {
  const json = toJsonString(schema, create(schema, data), { alwaysEmitImplicit: true });
  const text = "INSERT INTO ingest.outbox (type, project, subject, data) VALUES ($1, $2, $3, $4)";
  await transaction.query(text, [type, project, subject, json]);
}

/** Replicas may send the same events, and a crash may send them again: catalog keeps each id once. */
export async function drainOutbox({ database, landing }: Ingest): Promise<void> {
  const rows = await database.query<{ position: number; time: Date }>(
    "SELECT * FROM ingest.outbox ORDER BY position LIMIT $1",
    [batchSize],
  );
  if (rows.length === 0) return;
  await landing.appendEvents({ events: rows.map((row) => ({ ...row, time: row.time.toISOString() })) });
  await database.query("DELETE FROM ingest.outbox WHERE position = ANY($1)", [rows.map(({ position }) => position)]);
}
