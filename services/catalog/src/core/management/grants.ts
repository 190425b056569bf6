import { type CreateGrantRequest, Privilege, ProjectService, type RevokeGrantRequest } from "@lakehouse/proto/v1";
import { pageByKey } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import type { Act } from "../audit/records.ts";
import { requireAdministrator } from "../governance/access.ts";
import { findActor } from "../governance/actors.ts";
import { dottedName } from "../governance/names.ts";
import type { SchemaRules } from "../governance/state.ts";
import { visibleGrants } from "../governance/visible-grants.ts";
import { commandHandlers, type Fields, projectCommand } from "../service/commands.ts";
import { inProject, type ProjectCaller, servePart } from "../service/index.ts";
import { existingRelation, managedSchema } from "./managed.ts";

type Wanted = Fields<CreateGrantRequest>;

export const privileges = {
  read: Privilege.READ,
  write: Privilege.WRITE,
  create_schema: Privilege.CREATE_SCHEMA,
  share: Privilege.SHARE,
  read_reports: Privilege.READ_REPORTS,
};

function privilegeName(privilege: Privilege): string | undefined {
  return Object.entries(privileges).find(([, value]) => value === privilege)?.[0];
}

function actOf(action: string, { schema, table, privilege, grantee }: Wanted): Act {
  const details = { privilege: privilegeName(privilege) ?? "", grantee: grantee.toLowerCase() };
  return { action, target: dottedName(schema, table), details };
}

/** Authorises a change to a grant, and gives its row. */
function resolve(asking: ProjectCaller, wanted: Wanted): { schema?: SchemaRules; row: unknown[] } {
  const privilege = privilegeName(wanted.privilege);
  const onProject = wanted.privilege !== Privilege.READ && wanted.privilege !== Privilege.WRITE;
  if (!privilege || (onProject ? wanted.schema || wanted.table : !wanted.schema)) {
    throw new LakehouseError(
      "INVALID_REQUEST",
      "Grant read or write on a schema or a table, or create-schema, share or read-reports on the project.",
    );
  }
  if (onProject) requireAdministrator(asking.caller);
  const schema = onProject ? undefined : managedSchema(asking, wanted.schema, "owner or administrator");
  const grantee = findActor(asking.governance, wanted.grantee);
  return { schema, row: [asking.context.project.name, schema?.id, foldName(wanted.table), privilege, grantee.id] };
}

export const createGrant = projectCommand(
  (request: Fields<CreateGrantRequest>) => actOf("lakehouse.grant.create", request),
  async (changing, request) => {
    const { schema, row } = resolve(changing, request);
    const table = schema && request.table ? existingRelation(changing, schema, request.table).name : "";
    await changing.transaction.query(
      "INSERT INTO catalog.grants VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
      row,
    );
    const grantee = request.grantee.toLowerCase();
    return { grant: { privilege: request.privilege, schema: schema?.name, table, grantee } };
  },
);

export const revokeGrant = projectCommand(
  (request: Fields<RevokeGrantRequest>) => actOf("lakehouse.grant.revoke", request),
  async (changing, request) => {
    const revoked = await changing.transaction.query(
      `DELETE FROM catalog.grants WHERE schema_id IS NOT DISTINCT FROM $2
           AND (project, table_name, privilege, grantee_id) = ($1, $3, $4, $5) RETURNING project`,
      resolve(changing, request).row,
    );
    if (revoked.length > 0) return;
    throw new LakehouseError("NOT_FOUND", `${request.grantee} has no such grant, so nothing was revoked.`, {
      hint: "Their access may come from a group, a grant on the schema, or a write grant. List the grants to see.",
    });
  },
);

export const grantApi = servePart(ProjectService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { createGrant, revokeGrant }),

  async listGrants(request, call) {
    const { governance, context, caller } = await inProject(catalog, call, request.project);
    const matching = visibleGrants(governance, context.project, caller)
      .filter((grant) =>
        (["schema", "table", "grantee"] as const).every(
          (field) => !request[field] || grant[field] === request[field].trim().toLowerCase(),
        ),
      )
      .map((grant) => ({ ...grant, privilege: privileges[grant.privilege] }));
    const { items, nextPageToken } = pageByKey(
      request,
      matching,
      (grant) => `${grant.schema} ${grant.table} ${grant.grantee} ${grant.privilege}`,
    );
    return { grants: items, nextPageToken };
  },
}));
