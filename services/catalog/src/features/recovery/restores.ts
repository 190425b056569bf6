/** The restores that administrators have asked for. Each acts for its administrator, while they still are one. */
import type { Queryable } from "@lakehouse/database";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { denied } from "../../core/governance/access.ts";
import { isUuid } from "../../core/governance/names.ts";
import type { Bearer, Governance, ProjectRules, SchemaRules } from "../../core/governance/state.ts";
import { impersonate } from "../../core/identity/impersonation.ts";

export interface Restore {
  id: string;
  project: string;
  requester_id: string;
  backup: string;
  schema_name: string;
  table_name: string;
  new_schema: string;
  new_table: string;
  new_schema_id: number | null;
}

/** An engine that reads a project may write only under its `_tables/`, and the backup's files are laid out as one. */
export const stagingPrefix = (id: string): string => `_system/staging/restore-${id}/_tables/`;

export async function findRestore(database: Queryable, id: string): Promise<Restore> {
  const text = "SELECT * FROM catalog.restores WHERE id = $1";
  const [restore] = isUuid(id) ? await database.query<Restore>(text, [id]) : [];
  if (restore) return restore;
  throw schemaGone();
}

export function requesterOf(governance: Governance, { requester_id }: Restore): Bearer {
  const principal = governance.principals.get(requester_id);
  if (!principal?.administrator || principal.disabled)
    throw denied("Whoever asked for the restore is no longer an administrator.");
  return { ...impersonate(principal), auditor: true };
}

export function targetSchema(project: ProjectRules | undefined, restore: Restore): SchemaRules {
  const schema = project?.schemas.get(restore.new_schema);
  if (schema && schema.id === (restore.new_schema_id ?? schema.id)) return schema;
  throw schemaGone();
}

const schemaGone = (): LakehouseError =>
  new LakehouseError("FAILED_PRECONDITION", "The schema to restore into has been dropped or renamed.");
