import { TableEventSchema } from "@lakehouse/proto/lakehouse/events/v1/events_pb";
import { foldName } from "@lakehouse/sql";
import { type Event, eventData } from "../events/log.ts";
import type { Operation, TableChange } from "../store/differences.ts";
import type { Origin } from "./closing.ts";

const eventNames: Partial<Record<Operation, string>> = {
  create: "created",
  replace: "created",
  rename: "altered",
  alter: "altered",
  drop: "dropped",
  compact: "compacted",
};

export function tableEvent(project: string, { operation, relation }: TableChange, origin: Origin): Event {
  const schema = foldName(relation.schema.name);
  const table = foldName(relation.name);
  return {
    type: `lakehouse.table.${eventNames[operation] ?? "committed"}`,
    project,
    subject: `${schema}.${table}`,
    data: eventData(TableEventSchema, { project, schema, table, ...origin }),
  };
}
