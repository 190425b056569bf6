/** Tells a policy's keeper what has become of a table that was built from theirs. Pure. */
import { ProtectionEventSchema } from "@lakehouse/proto/lakehouse/events/v1/events_pb";
import type { SchemaRules } from "../governance/state.ts";
import { type Event, eventData } from "./log.ts";

/** The event is about the source, so that its owner sees it. */
export function protectionEvent(
  type: "lakehouse.policy.held" | "lakehouse.release.lapsed",
  project: string,
  { schema, table: name, tag }: { schema: SchemaRules; table: string; tag: string },
  derivedTable: string,
  derivedColumn = "",
): Event {
  // A dropped schema's name may be someone else's by now.
  const table = schema.isDropped ? "" : `${schema.name}.${name}`;
  const data = eventData(ProtectionEventSchema, { project, table, tag, derivedTable, derivedColumn });
  return { type, project, subject: table, data };
}
