/** Who may ask maintenance for which work. Pure. */

import type { AuthorizeWorkRequest, AuthorizeWorkResponse, TableAccess } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { denied, oversees, requireOverseer, requireWritingToken } from "../../core/governance/access.ts";
import { targetKey } from "../../core/governance/names.ts";
import { placesNamed } from "../../core/guard/resolve.ts";
import type { Fields } from "../../core/service/commands.ts";
import type { ProjectCaller } from "../../core/service/index.ts";
import { tableAccess, writesSomeSchema } from "./table-access.ts";

type Reach = Partial<Pick<AuthorizeWorkResponse, "wholeProject" | "targets">>;

/** Throws unless the caller may ask for the work. Returns the tables that it may cover. */
export function authorizeWork(asking: ProjectCaller, work: AuthorizeWorkRequest["work"]): Reach {
  const { caller } = asking;
  const tables = tableAccess(asking);
  const targets = tables.filter(({ writable }) => writable).map(({ target }) => target);
  const isWriter = targets.length > 0 || writesSomeSchema(asking);
  switch (work.case) {
    case "pass":
      requireWritingToken(caller);
      if (work.value.schema || work.value.table) return { targets: [maintainedTable(asking, tables, work.value)] };
      if (caller.administrator || isWriter) return { wholeProject: caller.administrator, targets };
      throw denied("You may write no table in this project, so you may maintain none.");
    case "cancellation": {
      requireWritingToken(caller);
      const isOwner = tables.some(({ target, owned }) => owned && target === work.value.target);
      if (caller.administrator || isOwner || caller.id === work.value.requesterId) return {};
      throw denied("Only whoever asked for a job, its table's owner or an administrator may cancel it.");
    }
    case "integrityCheck":
      if (oversees(caller) || isWriter) return { wholeProject: oversees(caller) };
      throw denied("Only a writer, an administrator or an auditor may start a check.");
    case "backupList":
      requireOverseer(caller);
      return {};
    case undefined:
      throw new LakehouseError("INVALID_REQUEST", "The request names no work.");
  }
}

function maintainedTable(
  { context, caller }: ProjectCaller,
  tables: Fields<TableAccess>[],
  { schema, table }: Record<"schema" | "table", string>,
): string {
  const [place] = placesNamed(context, [schema, table], []);
  const target = place?.relation?.kind === "table" && targetKey(place.schema, place.name);
  const access = tables.find((each) => each.target === target);
  if (target && (caller.administrator || access?.writable)) return target;
  const name = foldName(`${schema}.${table}`).slice(0, 200);
  if (access) throw denied(`You may read "${name}", but only its writers may maintain it.`);
  throw new LakehouseError("TABLE_NOT_FOUND", `There is no table "${name}" that you may maintain.`);
}
