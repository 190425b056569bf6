import type { MessageInitShape } from "@bufbuild/protobuf";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import type { Queryable } from "@lakehouse/database/database";
import { type IdentityService, PrincipalKind, type PrincipalSchema } from "@lakehouse/proto/lakehouse/v1/identity_pb";
import { pageByKey } from "@lakehouse/rpc/paging";
import type { Handlers } from "@lakehouse/rpc/server";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Catalog } from "../catalog.ts";
import { requireAdministrator } from "../governance/access.ts";
import { findPrincipal } from "../governance/actors.ts";
import { validLabel, validName } from "../governance/names.ts";
import { change, signedIn } from "../governance/requests.ts";
import type { Principal } from "../governance/state.ts";

type Methods = "getCaller" | "createPrincipal" | "listPrincipals" | "updatePrincipal";

const kinds = { user: PrincipalKind.USER, service_account: PrincipalKind.SERVICE_ACCOUNT };

function toMessage({ kind, groups, createdAt, ...rest }: Principal): MessageInitShape<typeof PrincipalSchema> {
  return {
    ...rest,
    kind: kinds[kind],
    groups: groups.map(({ name }) => name),
    createTime: timestampFromDate(new Date(createdAt)),
  };
}

export async function addPrincipal(
  transaction: Queryable,
  given: Pick<Principal, "name" | "kind" | "administrator" | "defaultSchema">,
): Promise<Principal> {
  const [row] = await transaction.query<{ id: string; created_at: Date }>(
    `INSERT INTO catalog.principals (name, kind, administrator, default_schema) VALUES ($1, $2, $3, $4)
     ON CONFLICT DO NOTHING RETURNING id, created_at`,
    [given.name, given.kind, given.administrator, given.defaultSchema],
  );
  if (!row) throw new LakehouseError("ALREADY_EXISTS", `There is already a principal "${given.name}".`);
  return { ...given, id: row.id, createdAt: row.created_at.toISOString(), disabled: false, groups: [] };
}

export function principalHandlers(catalog: Catalog): Pick<Handlers<typeof IdentityService>, Methods> {
  return {
    getCaller: async (_, call) => ({ principal: toMessage((await signedIn(catalog, call)).caller) }),

    createPrincipal: ({ name: given, kind: wanted, administrator, defaultSchema }, call) =>
      change(
        catalog,
        call,
        { action: "lakehouse.principal.create", target: given },
        async ({ caller, transaction, act }) => {
          requireAdministrator(caller);
          const kind = wanted === PrincipalKind.SERVICE_ACCOUNT ? "service_account" : "user";
          const name = validLabel(kind === "user" ? "user" : "service account", given);
          Object.assign(act, { target: name, details: { kind, administrator } });
          const schema = defaultSchema && validName("schema", defaultSchema);
          return {
            principal: toMessage(await addPrincipal(transaction, { name, kind, administrator, defaultSchema: schema })),
          };
        },
      ),

    async listPrincipals(request, call) {
      const { governance, caller } = await signedIn(catalog, call);
      requireAdministrator(caller);
      const matching = governance.principals
        .values()
        .filter(({ kind }) => !request.kind || kinds[kind] === request.kind);
      const { items, nextPageToken } = pageByKey(request, matching, ({ name }) => name);
      return { principals: items.map(toMessage), nextPageToken };
    },

    updatePrincipal({ name, administrator, disabled, defaultSchema }, call) {
      const act = {
        action: "lakehouse.principal.update",
        target: name.toLowerCase(),
        details: { administrator, disabled, defaultSchema },
      };
      return change(catalog, call, act, async ({ governance, caller, transaction }) => {
        if (act.target !== caller.name || administrator !== undefined || disabled !== undefined)
          requireAdministrator(caller);
        const old = findPrincipal(governance, name);
        const updated = {
          ...old,
          administrator: administrator ?? old.administrator,
          disabled: disabled ?? old.disabled,
          defaultSchema: defaultSchema ? validName("schema", defaultSchema) : (defaultSchema ?? old.defaultSchema),
        };
        if (
          !governance.principals
            .values()
            .map((each) => (each === old ? updated : each))
            .some((each) => each.administrator && !each.disabled)
        ) {
          throw new LakehouseError("FAILED_PRECONDITION", `"${old.name}" is the last administrator.`, {
            hint: "Make another one first.",
          });
        }
        await transaction.query(
          `WITH revoked AS (UPDATE catalog.tokens SET revoked_at = now() WHERE principal_id = $1 AND $3 AND revoked_at IS NULL)
           UPDATE catalog.principals SET administrator = $2, disabled = $3, default_schema = $4 WHERE id = $1`,
          [old.id, updated.administrator, updated.disabled, updated.defaultSchema],
        );
        return { principal: toMessage(updated) };
      });
    },
  };
}
