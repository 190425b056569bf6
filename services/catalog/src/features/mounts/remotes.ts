/** Manages remotes and lists mounts. Maintenance does the work that needs an engine, and first checks a new remote. */

import {
  type GrantRemoteRequest,
  MountService,
  Privilege,
  type RevokeRemoteRequest,
  type SetRemoteRequest,
} from "@lakehouse/proto/v1";
import { parseLocation } from "@lakehouse/remotes";
import { type Call, enumValue, pageByKey } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { actsAs, oversees, requireAdministrator, seesSchema } from "../../core/governance/access.ts";
import { actorById, findActor } from "../../core/governance/actors.ts";
import { validLabel } from "../../core/governance/names.ts";
import { mayUse, type RemoteRules, remoteNotFound, remoteOf } from "../../core/governance/remotes.ts";
import type { Actor } from "../../core/governance/state.ts";
import { accessTo, isProjectBucket, namespacesOf } from "../../core/planning/remote-access.ts";
import type { Fields, ProjectChanging } from "../../core/service/commands.ts";
import { commandHandlers, projectCommand, runCommand } from "../../core/service/commands.ts";
import {
  type Caller,
  type Catalog,
  type Definition,
  inProject,
  requireVersion,
  servePart,
  versionOf,
} from "../../core/service/index.ts";
import { nextCheck, storageFailureOf } from "./health.ts";
import { orphanMounts, reviveMounts } from "./orphans.ts";

type Named = Record<"project" | "name" | "ifVersion", string>;

function definitionOf(name: string, remote: RemoteRules | undefined): Definition {
  return { name: `the remote "${name}"`, value: remote && [remote.id, remote.storage, remote.iceberg] };
}

function grantDefinition({ name, grants }: RemoteRules, grantee: Actor): Definition {
  const value = grants.find(({ granteeId }) => granteeId === grantee.id)?.privilege;
  return { name: `the grant of ${grantee.name} on the remote "${name}"`, value };
}

/** `tried` is the result of `tryOut`, which runs before the transaction so that a slow remote blocks no change. */
export const setRemote = projectCommand(
  ({ name }: Named & { tried?: Awaited<ReturnType<typeof tryOut>> }) => ({
    action: "lakehouse.remote.set",
    target: name.toLowerCase(),
  }),
  async (changing, request) => {
    const { tried } = request;
    const { catalog, caller, context, transaction } = changing;
    requireAdministrator(caller);
    if (!tried) throw new LakehouseError("CONFLICT", "Your role changed meanwhile. Nothing was applied.");
    const { name, storage, iceberg, namespaces, storageFailure } = tried;
    const old = context.project.remotes.find((each) => each.name === name);
    requireVersion(catalog, request, definitionOf(name, old));
    if (old && !old.iceberg !== !iceberg)
      throw new LakehouseError("FAILED_PRECONDITION", "A remote can't gain or lose an Iceberg catalog.");
    const [{ id } = { id: 0 }] = await transaction.query<{ id: number }>(
      `INSERT INTO catalog.remotes (project, name, storage, iceberg, storage_failure, check_at)
       VALUES ($1, $2, $3, $4, $5, ${nextCheck("$5::text")})
           ON CONFLICT (project, name) DO UPDATE SET storage = $3, iceberg = $4, failure = NULL, storage_failure = $5,
         check_at = excluded.check_at RETURNING id`,
      [context.project.name, name, storage, iceberg, storageFailure],
    );
    if (!old) await transaction.query("INSERT INTO catalog.remote_grants VALUES ($1, $2, 'read')", [id, caller.id]);
    const mounts = old ? [] : await reviveMounts(transaction, context.project.name, { id, name, iceberg });
    changing.act.details = {
      storage,
      iceberg,
      ...(!old && { grantee: caller.name }),
      ...(mounts.length > 0 && { mounts }),
    };
    const grants = old?.grants ?? [{ granteeId: caller.id, privilege: "read" }];
    return {
      remote: remoteMessage(catalog, changing, { id, name, storage, iceberg, failure: null, storageFailure, grants }),
      namespaces,
    };
  },
);

/** For an administrator's change of a remote that exists. */
function remoteCommand<Request extends Named>(
  verb: string,
  work: (remote: RemoteRules, changing: ProjectChanging, request: Request) => Promise<unknown>,
) {
  return projectCommand(
    ({ name }: Request) => ({ action: `lakehouse.remote.${verb}`, target: name.toLowerCase() }),
    async (changing, request) => {
      requireAdministrator(changing.caller);
      const remote = changing.context.project.remotes.find((each) => each.name === changing.act.target);
      if (!remote) throw remoteNotFound(request.name);
      await work(remote, changing, request);
    },
  );
}

export const deleteRemote = remoteCommand("delete", async (remote, { catalog, transaction }, request) => {
  requireVersion(catalog, request, definitionOf(remote.name, remote));
  await orphanMounts(transaction, remote);
  await transaction.query("DELETE FROM catalog.remotes WHERE id = $1", [remote.id]);
});

export const grantRemote = remoteCommand(
  "grant",
  (remote, { catalog, governance, transaction, act }, request: Fields<GrantRemoteRequest>) => {
    const privilege = { [Privilege.READ]: "read", [Privilege.WRITE]: "write" }[request.privilege as number];
    if (!privilege) throw new LakehouseError("INVALID_REQUEST", "Grant read or write on a remote.");
    const grantee = findActor(governance, request.grantee);
    requireVersion(catalog, request, grantDefinition(remote, grantee));
    act.details = { privilege, grantee: grantee.name };
    return transaction.query(
      `INSERT INTO catalog.remote_grants VALUES ($1, $2, $3)
           ON CONFLICT (remote_id, grantee_id) DO UPDATE SET privilege = $3`,
      [remote.id, grantee.id, privilege],
    );
  },
);

export const revokeRemote = remoteCommand(
  "revoke",
  (remote, { catalog, governance, transaction, act }, request: Fields<RevokeRemoteRequest>) => {
    const grantee = findActor(governance, request.grantee);
    if (!remote.grants.some(({ granteeId }) => granteeId === grantee.id))
      throw new LakehouseError("NOT_FOUND", `${grantee.name} has no such grant, so nothing was revoked.`);
    requireVersion(catalog, request, grantDefinition(remote, grantee));
    act.details = { grantee: grantee.name };
    return transaction.query("DELETE FROM catalog.remote_grants WHERE remote_id = $1 AND grantee_id = $2", [
      remote.id,
      grantee.id,
    ]);
  },
);

/** Maintenance first checks that the remote doesn't reach the backups. */
export const setRemoteApi = servePart(MountService, { callers: ["maintenance"] }, (catalog) => ({
  async setRemote(request, call) {
    const asking = await inProject(catalog, call, request.project);
    // Contact the remote only for an administrator. The command refuses anyone else, and audits the refusal.
    const trusted = asking.caller.administrator && !asking.caller.token.readOnly;
    const tried = trusted ? await tryOut(catalog, asking, request, call) : undefined;
    return runCommand(catalog, call, setRemote, { ...request, tried });
  },
}));

export const remoteApi = servePart(MountService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { deleteRemote, grantRemote, revokeRemote }),

  async listRemotes(request, call) {
    const asking = await inProject(catalog, call, request.project);
    const seen = asking.context.project.remotes.filter(
      (each) => oversees(asking.caller) || mayUse(asking.caller, each),
    );
    const { items, nextPageToken } = pageByKey(request, seen, ({ name }) => name);
    return { remotes: items.map((remote) => remoteMessage(catalog, asking, remote)), nextPageToken };
  },

  async listMounts(request, call) {
    const { governance, context, caller } = await inProject(catalog, call, request.project);
    const seen = [...context.project.schemas.values()].filter(
      (schema) => schema.mount && (oversees(caller) || seesSchema(caller, schema)),
    );
    const { items, nextPageToken } = pageByKey(request, seen, ({ name }) => name);
    const mounts = items.map((schema) => ({
      schema: schema.name,
      remote: remoteOf(context.project, schema)?.name,
      namespace: schema.mount?.namespace,
      owner: actorById(governance, schema.ownerId)?.name,
    }));
    return { mounts, nextPageToken };
  },
}));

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
  const namespaces = iceberg ? await namespacesOf(catalog, iceberg, signal) : [];
  return { name, storage, iceberg, namespaces, storageFailure: await storageFailureOf(catalog, storage) };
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

/** Only administrators and auditors see a remote's location and other people's grants on it. */
function remoteMessage(catalog: Catalog, { governance, caller }: Caller, remote: RemoteRules) {
  const { name, storage, iceberg, failure, grants } = remote;
  const own = (["write", "read"] as const).find((privilege) => mayUse(caller, remote, privilege));
  const whole = oversees(caller);
  return {
    name,
    storage: whole ? storage : undefined,
    iceberg: iceberg ? (whole ? iceberg : {}) : undefined,
    problem: failure ?? remote.storageFailure ?? "",
    privilege: enumValue(Privilege, own),
    version: versionOf(catalog, definitionOf(name, remote)),
    grants: grants.flatMap(({ granteeId, privilege }) => {
      const grantee = (whole || actsAs(caller, granteeId)) && actorById(governance, granteeId);
      if (!grantee) return [];
      const version = versionOf(catalog, grantDefinition(remote, grantee));
      return { grantee: grantee.name, privilege: enumValue(Privilege, privilege), version };
    }),
  };
}
