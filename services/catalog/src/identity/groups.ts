import type { IdentityService } from "@lakehouse/proto/lakehouse/v1/identity_pb";
import { pageByKey } from "@lakehouse/rpc/paging";
import type { Call, Handlers } from "@lakehouse/rpc/server";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Catalog } from "../catalog.ts";
import { actsAs, requireAdministrator, requireOverseer } from "../governance/access.ts";
import { findGroup, findPrincipal } from "../governance/actors.ts";
import { validLabel } from "../governance/names.ts";
import { change, signedIn } from "../governance/requests.ts";

type Methods = "createGroup" | "listGroups" | "deleteGroup" | "addGroupMember" | "removeGroupMember";

export function groupHandlers(catalog: Catalog): Pick<Handlers<typeof IdentityService>, Methods> {
  function changeMembers(
    action: string,
    sql: string,
    request: { group: string; principal: string },
    call: Call,
  ): Promise<object> {
    const act = {
      action,
      target: `group:${request.group.toLowerCase()}`,
      details: { principal: request.principal.toLowerCase() },
    };
    return change(catalog, call, act, async ({ governance, caller, transaction }) => {
      requireAdministrator(caller);
      await transaction.query(sql, [
        findGroup(governance, request.group).id,
        findPrincipal(governance, request.principal).id,
      ]);
      return {};
    });
  }

  return {
    createGroup: (request, call) =>
      change(
        catalog,
        call,
        { action: "lakehouse.group.create", target: `group:${request.name.toLowerCase()}` },
        async ({ caller, transaction }) => {
          requireAdministrator(caller);
          const name = validLabel("group", request.name);
          const added = await transaction.query(
            "INSERT INTO catalog.groups (name) VALUES ($1) ON CONFLICT DO NOTHING RETURNING id",
            [name],
          );
          if (added.length === 0) throw new LakehouseError("ALREADY_EXISTS", `There is already a group "${name}".`);
          return { group: { name } };
        },
      ),

    async listGroups(request, call) {
      const { governance, caller } = await signedIn(catalog, call);
      requireOverseer(caller);
      const { items, nextPageToken } = pageByKey(request, governance.groups.values(), ({ name }) => name);
      const membersOf = (id: string): string[] =>
        [...governance.principals.values()].filter((each) => actsAs(each, id)).map(({ name }) => name);
      return { groups: items.map(({ id, name }) => ({ name, members: membersOf(id).sort() })), nextPageToken };
    },

    deleteGroup: ({ name }, call) =>
      change(
        catalog,
        call,
        { action: "lakehouse.group.delete", target: `group:${name.toLowerCase()}` },
        async ({ governance, caller, transaction }) => {
          requireAdministrator(caller);
          const { id } = findGroup(governance, name);
          const owned = governance.projects
            .values()
            .flatMap(({ schemas }) => schemas.values())
            .find(({ ownerId }) => ownerId === id);
          if (owned) {
            throw new LakehouseError("FAILED_PRECONDITION", `The group owns the schema "${owned.name}".`, {
              hint: "Give it another owner first.",
            });
          }
          await transaction.query(
            "WITH grants AS (DELETE FROM catalog.grants WHERE grantee_id = $1) DELETE FROM catalog.groups WHERE id = $1",
            [id],
          );
          return {};
        },
      ),

    addGroupMember: (request, call) =>
      changeMembers(
        "lakehouse.group.add_member",
        "INSERT INTO catalog.group_members (group_id, principal_id) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        request,
        call,
      ),

    removeGroupMember: (request, call) =>
      changeMembers(
        "lakehouse.group.remove_member",
        "DELETE FROM catalog.group_members WHERE group_id = $1 AND principal_id = $2",
        request,
        call,
      ),
  };
}
