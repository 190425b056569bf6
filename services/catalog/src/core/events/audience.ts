/** Who may see an event. Pure. A type that isn't listed here is for administrators and auditors alone. */
import { mayRead, mayWrite, oversees, owns } from "../governance/access.ts";
import { effectivePolicyFor } from "../governance/effective-policy.ts";
import type { Governance, Principal } from "../governance/state.ts";
import type { Event, LoggedEvent } from "./log.ts";

/** Each is of the event's table. Counts and file names are only for those from whom no policy hides a row. */
type Audience = "readers" | "whole-table readers" | "writers" | "owner";

const audiences: Record<string, Audience | undefined> = {
  "lakehouse.table.created": "readers",
  "lakehouse.table.committed": "readers",
  "lakehouse.table.compacted": "readers",
  "lakehouse.table.altered": "readers",
  "lakehouse.table.dropped": "readers",
  "lakehouse.table.closed": "readers",
  "lakehouse.drop.landed": "whole-table readers",
  "lakehouse.drop.loaded": "whole-table readers",
  "lakehouse.drop.refused": "whole-table readers",
  "lakehouse.drop.duplicate": "whole-table readers",
  "lakehouse.drop.retracted": "whole-table readers",
  "lakehouse.materialized_view.refreshed": "whole-table readers",
  "lakehouse.materialized_view.failed": "whole-table readers",
  "lakehouse.delta.published": "readers",
  "lakehouse.delta.withdrawn": "readers",
  "lakehouse.erasure.finished": "whole-table readers",
  "lakehouse.integrity.files_missing": "whole-table readers",
  "lakehouse.integrity.files_changed": "whole-table readers",
  "lakehouse.integrity.files_restored": "whole-table readers",
  "lakehouse.integrity.strangers_found": "whole-table readers",
  "lakehouse.job.finished": "writers",
  "lakehouse.governance.changed": "owner",
  "lakehouse.policy.held": "owner",
  "lakehouse.release.lapsed": "owner",
  "lakehouse.share.read": "owner",
};

/** The changes whose target is a schema or a table. Another's may look like one: a tag can have a dot in it. */
const onTables = /^lakehouse\.(grant|policy|release|tag|schema)\./;

/** What an event is about. `table` is empty for a whole schema, and both are for anything else. */
export function placeOf({ type, data }: Pick<Event, "type" | "data">): { schema: string; table: string } {
  const { schema, table = "", action = "", target = "" } = data as Record<string, string | undefined>;
  if (schema) return { schema, table };
  const name = type !== "lakehouse.governance.changed" ? table : onTables.test(action) ? target : "";
  const [first = "", ...rest] = name.split(".");
  return { schema: first, table: rest.join(".") };
}

/** By today's grants, as with a table's history. */
export function maySee(governance: Governance, caller: Principal, event: LoggedEvent): boolean {
  if (oversees(caller)) return true;
  const audience = audiences[event.type];
  const project = governance.projects.get(event.project);
  const schema = project?.schemas.values().find(({ id }) => id === event.schemaId);
  if (!audience || !project || !schema) return false;
  const { table } = placeOf(event);
  if (audience === "owner" || !table) return owns(caller, schema);
  if (!mayRead(caller, schema, table)) return false;
  if (audience === "readers") return true;
  // An inherited policy restricts the table's owner too.
  if (effectivePolicyFor(caller, project, schema, [table])) return false;
  return audience === "whole-table readers" || mayWrite(caller, schema, table);
}
