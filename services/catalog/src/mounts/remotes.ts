/** Registers and grants remotes, and lists them and their mounts. What needs an engine is maintenance's. */
import type { MountService, SetRemoteRequest } from "@lakehouse/proto/lakehouse/v1/mounts_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { parseLocation } from "@lakehouse/remotes/location";
import { pageByKey } from "@lakehouse/rpc/paging";
import type { Call, Handlers } from "@lakehouse/rpc/server";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Catalog } from "../catalog.ts";
import { actsAs, oversees, requireAdministrator, seesSchema } from "../governance/access.ts";
import { actorById, findActor } from "../governance/actors.ts";
import { validLabel } from "../governance/names.ts";
import { type Caller, type Changing, changeProject, inProject, type ProjectCaller } from "../governance/requests.ts";
import { accessTo, isProjectBucket, namespacesOf } from "./access.ts";
import { nextCheck } from "./health.ts";
import { mayUse, type RemoteRules, remoteNotFound, remoteOf } from "./rules.ts";

function elsewhere(): never {
  throw new LakehouseError("UNIMPLEMENTED", "Maintenance answers this.");
}

export function remoteHandlers(catalog: Catalog): Handlers<typeof MountService> {
  function changeRemote(
    verb: string,
    { project, name }: { project: string; name: string },
    call: Call,
    work: (remote: RemoteRules, changing: ProjectCaller & Changing) => Promise<unknown>,
  ) {
    const act = { action: `lakehouse.remote.${verb}`, project, target: name.toLowerCase() };
    return changeProject(catalog, call, act, async (changing) => {
      requireAdministrator(changing.caller);
      const remote = changing.lake.project.remotes.find((each) => each.name === act.target);
      if (!remote) throw remoteNotFound(name);
      await work(remote, changing);
      return {};
    });
  }

  return {
    ...{
      crawlRemote: elsewhere,
      createMount: elsewhere,
      refreshMount: elsewhere,
      importDataset: elsewhere,
      publishIceberg: elsewhere,
    },

    async setRemote(request, call) {
      const asking = await inProject(catalog, call, request.project);
      // Others are refused, and recorded, below. The catalog is asked here, where no other change waits for it.
      const trusted = asking.caller.administrator && !asking.caller.token.readOnly;
      const tried = trusted ? await tryOut(catalog, asking, request, call) : undefined;
      const act = { action: "lakehouse.remote.set", project: request.project, target: request.name.toLowerCase() };
      return changeProject(catalog, call, act, async (changing) => {
        const { caller, lake, transaction } = changing;
        requireAdministrator(caller);
        if (!tried) throw new LakehouseError("CONFLICT", "Your role changed meanwhile. Nothing was applied.");
        const { name, storage, iceberg, namespaces } = tried;
        const old = lake.project.remotes.find((each) => each.name === name);
        if (old && !old.iceberg !== !iceberg)
          throw new LakehouseError("FAILED_PRECONDITION", "A remote can't gain or lose an Iceberg catalog.");
        const [{ id } = { id: 0 }] = await transaction.query<{ id: number }>(
          `INSERT INTO catalog.remotes (project, name, storage, iceberg, check_at) VALUES ($1, $2, $3, $4, ${nextCheck})
           ON CONFLICT (project, name) DO UPDATE SET storage = $3, iceberg = $4, failure = NULL RETURNING id`,
          [lake.project.name, name, storage, iceberg],
        );
        if (!old) await transaction.query("INSERT INTO catalog.remote_grants VALUES ($1, $2, 'read')", [id, caller.id]);
        changing.act.details = { storage, iceberg, ...(!old && { grantee: caller.name }) };
        const grants = old?.grants ?? [{ granteeId: caller.id, privilege: "read" }];
        return { remote: remoteMessage(changing, { id, name, storage, iceberg, failure: null, grants }), namespaces };
      });
    },

    async listRemotes(request, call) {
      const asking = await inProject(catalog, call, request.project);
      const seen = asking.lake.project.remotes.filter((each) => oversees(asking.caller) || mayUse(asking.caller, each));
      const { items, nextPageToken } = pageByKey(request, seen, ({ name }) => name);
      return { remotes: items.map((remote) => remoteMessage(asking, remote)), nextPageToken };
    },

    deleteRemote: (request, call) =>
      changeRemote("delete", request, call, ({ id }, { transaction }) =>
        transaction.query("DELETE FROM catalog.remotes WHERE id = $1", [id]),
      ),

    grantRemote: (request, call) =>
      changeRemote("grant", request, call, ({ id }, { governance, transaction, act }) => {
        const privilege = { [Privilege.READ]: "read", [Privilege.WRITE]: "write" }[request.privilege as number];
        if (!privilege) throw new LakehouseError("INVALID_REQUEST", "Grant read or write on a remote.");
        const grantee = findActor(governance, request.grantee);
        act.details = { privilege, grantee: grantee.name };
        return transaction.query(
          `INSERT INTO catalog.remote_grants VALUES ($1, $2, $3)
           ON CONFLICT (remote_id, grantee_id) DO UPDATE SET privilege = $3`,
          [id, grantee.id, privilege],
        );
      }),

    revokeRemote: (request, call) =>
      changeRemote("revoke", request, call, ({ id, grants }, { governance, transaction, act }) => {
        const grantee = findActor(governance, request.grantee);
        if (!grants.some(({ granteeId }) => granteeId === grantee.id))
          throw new LakehouseError("NOT_FOUND", `${grantee.name} has no such grant, so nothing was revoked.`);
        act.details = { grantee: grantee.name };
        return transaction.query("DELETE FROM catalog.remote_grants WHERE remote_id = $1 AND grantee_id = $2", [
          id,
          grantee.id,
        ]);
      }),

    async listMounts(request, call) {
      const { governance, lake, caller } = await inProject(catalog, call, request.project);
      const seen = [...lake.project.schemas.values()].filter(
        (schema) => schema.mount && (oversees(caller) || seesSchema(caller, schema)),
      );
      const { items, nextPageToken } = pageByKey(request, seen, ({ name }) => name);
      const mounts = items.map((schema) => ({
        schema: schema.name,
        remote: remoteOf(lake.project, schema)?.name,
        namespace: schema.mount?.namespace,
        owner: actorById(governance, schema.ownerId)?.name,
      }));
      return { mounts, nextPageToken };
    },
  };
}

async function tryOut(catalog: Catalog, { governance }: Caller, request: SetRemoteRequest, { signal }: Call) {
  const name = validLabel("remote", request.name);
  const { location = "", endpoint = "", region = "", secret = "" } = request.storage ?? {};
  parseLocation(location, (bucket) => isProjectBucket(governance, bucket));
  if (!/^[\w-]{0,64}$/.test(region)) throw new LakehouseError("INVALID_REQUEST", "The region is not a region's name.");
  if (!secret) throw new LakehouseError("INVALID_REQUEST", "A remote needs a secret with the keys to its storage.");
  const storage = {
    location,
    endpoint: endpoint && validEndpoint(endpoint),
    region,
    secret: validLabel("secret", secret),
  };
  const given = request.iceberg;
  if (given && /\p{C}/u.test(given.warehouse))
    throw new LakehouseError("INVALID_REQUEST", "The warehouse isn't printable.");
  const iceberg = given
    ? {
        endpoint: validEndpoint(given.endpoint),
        warehouse: given.warehouse,
        secret: given.secret && validLabel("secret", given.secret),
      }
    : null;
  await accessTo(catalog, governance, { storage, iceberg });
  return { name, storage, iceberg, namespaces: iceberg ? await namespacesOf(catalog, iceberg, signal) : [] };
}

function validEndpoint(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && !(url.username || url.password || url.search || url.hash))
    return url.href.replace(/\/$/, "");
  throw new LakehouseError(
    "INVALID_REQUEST",
    "An endpoint is an http or https URL, with no credentials or query in it.",
  );
}

/** Where it lies, and who else may use it, is for those who oversee the lake. */
function remoteMessage({ governance, caller }: Caller, { name, storage, iceberg, failure, grants }: RemoteRules) {
  const whole = oversees(caller);
  return {
    name,
    storage: whole ? storage : undefined,
    iceberg: iceberg ? (whole ? iceberg : {}) : undefined,
    problem: failure ?? "",
    grants: grants.flatMap(({ granteeId, privilege }) => {
      const grantee = (whole || actsAs(caller, granteeId)) && actorById(governance, granteeId)?.name;
      return grantee ? { grantee, privilege: privilege === "write" ? Privilege.WRITE : Privilege.READ } : [];
    }),
  };
}
