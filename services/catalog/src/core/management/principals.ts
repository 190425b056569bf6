import type { MessageInitShape } from "@bufbuild/protobuf";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import type { Queryable } from "@lakehouse/database";
import {
  type CreatePrincipalRequest,
  IdentityService,
  PrincipalKind,
  type PrincipalSchema,
  type UpdatePrincipalRequest,
} from "@lakehouse/proto/v1";
import { enumValue, enumWord, pageByKey } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { requireAdministrator, requireOverseer } from "../governance/access.ts";
import { findPrincipal } from "../governance/actors.ts";
import { validDialect, validLabel, validName } from "../governance/names.ts";
import type { Governance, Principal, Roles } from "../governance/state.ts";
import { findToken, tokenMessage } from "../identity/token-rows.ts";
import { command, commandHandlers, type Fields } from "../service/commands.ts";
import { type Catalog, type Definition, requireVersion, servePart, signedIn, versionOf } from "../service/index.ts";
import { keepingWayIn } from "./ways-in.ts";

function definitionOf(principal: Principal): Definition {
  const { id, name, appointed, disabled, defaultSchema, acceptsNarrowed, wireDialect } = principal;
  const value = { id, appointed, disabled, defaultSchema, acceptsNarrowed, wireDialect };
  return { name: `the account "${name}"`, value };
}

function toMessage(catalog: Catalog, principal: Principal): MessageInitShape<typeof PrincipalSchema> {
  return {
    id: principal.id,
    name: principal.name,
    kind: enumValue(PrincipalKind, principal.kind),
    administrator: principal.administrator,
    auditor: principal.auditor,
    disabled: principal.disabled,
    defaultSchema: principal.defaultSchema,
    acceptsNarrowed: principal.acceptsNarrowed,
    wireDialect: principal.wireDialect,
    groups: principal.groups.map((group) => group.name),
    createTime: timestampFromDate(new Date(principal.createdAt)),
    version: versionOf(catalog, definitionOf(principal)),
  };
}

export async function addPrincipal(
  transaction: Queryable,
  wanted: Pick<Principal, "name" | "kind"> & Partial<Principal>,
): Promise<Principal> {
  const { name, kind, administrator = false, auditor = false, defaultSchema = "" } = wanted;
  const [row] = await transaction.query<{ id: string; created_at: Date }>(
    `INSERT INTO catalog.principals (name, kind, administrator, auditor, default_schema) VALUES ($1, $2, $3, $4, $5)
     ON CONFLICT DO NOTHING RETURNING id, created_at`,
    [name, kind, administrator, auditor, defaultSchema],
  );
  if (!row) throw new LakehouseError("ALREADY_EXISTS", `There is already a principal "${name}".`);
  const appointed = { administrator, auditor };
  return {
    id: row.id,
    name,
    kind,
    ...appointed,
    appointed,
    defaultSchema,
    createdAt: row.created_at.toISOString(),
    disabled: false,
    acceptsNarrowed: false,
    wireDialect: "postgres",
    personalSchema: null,
    groups: [],
  };
}

/** The principal as the request would leave them. */
function updated(catalog: Catalog, governance: Governance, request: Fields<UpdatePrincipalRequest>): Principal {
  const old = findPrincipal(governance, request.name);
  requireVersion(catalog, request, definitionOf(old));
  const appointed = {
    administrator: request.administrator ?? old.appointed.administrator,
    auditor: request.auditor ?? old.appointed.auditor,
  };
  const has = (role: keyof Roles, group: string | undefined): boolean => {
    const byGroup = old.groups.some(({ name }) => name === group);
    if (byGroup && request[role] === false) {
      throw new LakehouseError(
        "FAILED_PRECONDITION",
        `"${old.name}" has that role as a member of the group "${group}".`,
      );
    }
    return byGroup || appointed[role];
  };
  const result = {
    ...old,
    appointed,
    administrator: has("administrator", catalog.settings.LAKEHOUSE_ADMINISTRATOR_GROUP),
    auditor: has("auditor", catalog.settings.LAKEHOUSE_AUDITOR_GROUP),
    disabled: request.disabled ?? old.disabled,
    acceptsNarrowed: request.acceptsNarrowed ?? old.acceptsNarrowed,
    wireDialect: validDialect(request.wireDialect ?? old.wireDialect),
    defaultSchema: request.defaultSchema
      ? validName("schema", request.defaultSchema)
      : (request.defaultSchema ?? old.defaultSchema),
  };
  const administers = (each: Principal): boolean => each.administrator && !each.disabled;
  const anotherDoes = governance.principals.values().some((each) => each !== old && administers(each));
  if (administers(old) && !administers(result) && !anotherDoes) {
    throw new LakehouseError("FAILED_PRECONDITION", `"${old.name}" is the last administrator.`, {
      hint: "Make another one first.",
    });
  }
  return result;
}

export const createPrincipal = command(
  ({ name: given }: Fields<CreatePrincipalRequest>) => ({ action: "lakehouse.principal.create", target: given }),
  async (
    { catalog, caller, transaction, act },
    { name: given, kind: wanted, administrator, auditor, defaultSchema },
  ) => {
    requireAdministrator(caller);
    const kind = wanted === PrincipalKind.SERVICE_ACCOUNT ? "service_account" : "user";
    const name = validLabel(kind === "user" ? "user" : "service account", given);
    Object.assign(act, { target: name, details: { kind, administrator, auditor } });
    const schema = defaultSchema && validName("schema", defaultSchema);
    const principal = await addPrincipal(transaction, { name, kind, administrator, auditor, defaultSchema: schema });
    return { principal: toMessage(catalog, principal) };
  },
);

export const updatePrincipal = command(
  (request: Fields<UpdatePrincipalRequest>) => {
    const { administrator, auditor, disabled, defaultSchema, acceptsNarrowed, wireDialect, unlink } = request;
    const action = `lakehouse.principal.${disabled === undefined ? "update" : disabled ? "disable" : "enable"}`;
    return {
      action,
      target: request.name.toLowerCase(),
      details: {
        administrator,
        auditor,
        defaultSchema,
        acceptsNarrowed,
        wireDialect,
        unlink: unlink || undefined,
      },
    };
  },
  async (changing, request) => {
    const { catalog, governance, caller, transaction, act } = changing;
    const { administrator, auditor, disabled, unlink } = request;
    if (act.target !== caller.name || unlink || (administrator ?? auditor ?? disabled) !== undefined)
      requireAdministrator(caller);
    const principal = updated(catalog, governance, request);
    const { id, appointed, defaultSchema } = principal;
    await keepingWayIn(changing, () =>
      transaction.query(
        `WITH revoked AS (
             UPDATE catalog.tokens SET revoked_at = now()
             WHERE principal_id = $1 AND revoked_at IS NULL AND ($4 OR ($6 AND kind = 'sign_in'))
           ), unclaimed AS (DELETE FROM catalog.group_members WHERE principal_id = $1 AND claimed AND $6)
           UPDATE catalog.principals SET administrator = $2, auditor = $3, disabled = $4, default_schema = $5,
             subject = CASE WHEN NOT $6 THEN subject END, accepts_narrowed = $7, wire_dialect = $8
           WHERE id = $1`,
        [
          id,
          appointed.administrator,
          appointed.auditor,
          principal.disabled,
          defaultSchema,
          unlink,
          principal.acceptsNarrowed,
          principal.wireDialect,
        ],
      ),
    );
    return { principal: toMessage(catalog, principal) };
  },
);

export const principalApi = servePart(IdentityService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { createPrincipal, updatePrincipal }),

  async getCaller(_, call) {
    const { caller } = await signedIn(catalog, call);
    const row = await findToken(catalog.database, call.token ?? "");
    return { principal: toMessage(catalog, caller), token: row && tokenMessage(row, caller) };
  },

  async listPrincipals(request, call) {
    const { governance, caller } = await signedIn(catalog, call);
    requireOverseer(caller);
    const matching = governance.principals
      .values()
      .filter(({ kind }) => !request.kind || kind === enumWord(PrincipalKind, request.kind));
    const { items, nextPageToken } = pageByKey(request, matching, ({ name }) => name);
    return { principals: items.map((each) => toMessage(catalog, each)), nextPageToken };
  },
}));
