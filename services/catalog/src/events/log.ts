/** The event log. An event is written in the transaction of what it tells, so none is lost and none is false. */
import { create, type DescMessage, type MessageInitShape, toJson } from "@bufbuild/protobuf";
import type { Queryable } from "@lakehouse/database/database";

export interface Event {
  type: string;
  project: string;
  subject: string;
  data: unknown;
}

export function eventData<Schema extends DescMessage>(schema: Schema, data: MessageInitShape<Schema>): unknown {
  return toJson(schema, create(schema, data), { alwaysEmitImplicit: true });
}

export async function appendEvents(transaction: Queryable, events: Event[]): Promise<void> {
  await transaction.query(
    `INSERT INTO catalog.events (type, project, subject, data)
     SELECT * FROM json_to_recordset($1) AS event(type text, project text, subject text, data jsonb)`,
    [JSON.stringify(events)],
  );
}
