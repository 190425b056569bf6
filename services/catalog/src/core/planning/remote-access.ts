/** Gives a remote the values of its secrets, for a plan or for asking its catalog. */
import { create } from "@bufbuild/protobuf";
import type { Queryable } from "@lakehouse/database";
import { type RemoteAccess, RemoteAccessSchema } from "@lakehouse/proto/internal";
import { openCatalog, remoteFailed } from "@lakehouse/remotes";
import { decrypt } from "@lakehouse/runtime";
import type { RemoteRules } from "../governance/remotes.ts";
import type { Governance } from "../governance/state.ts";
import type { Expansion } from "../guard/expansion.ts";
import type { Catalog } from "../service/index.ts";

type Vault = Pick<Catalog, "settings"> & { database: Queryable };
type Settings = Pick<RemoteRules, "storage" | "iceberg">;

async function secretWith({ database, settings }: Vault, name: string, whose: string, ...choices: string[][]) {
  const [row] = await database.query<{ sealed: Buffer }>("SELECT sealed FROM catalog.secrets WHERE name = $1", [name]);
  const plain = row && decrypt(settings.LAKEHOUSE_SECRET_KEYS, row.sealed);
  const values: Record<string, string> = plain ? JSON.parse(plain.toString()) : {};
  if (choices.some((fields) => fields.every((field) => values[field]))) return values;
  const wanted = choices.map((fields) => fields.join(" and ")).join(", or ");
  throw remoteFailed(`The secret of the remote's ${whose} is missing, or doesn't hold ${wanted}.`, {
    hint: "An administrator can store it.",
  });
}

export function isProjectBucket({ projects }: Governance, bucket: string | undefined): boolean {
  return projects.values().some((project) => project.bucket === bucket);
}

export async function accessTo(
  vault: Vault,
  governance: Governance,
  { storage, iceberg }: Settings,
): Promise<RemoteAccess> {
  const keys = await secretWith(vault, storage.secret, "storage", ["access_key_id", "secret_access_key"]);
  return create(RemoteAccessSchema, {
    storage,
    accessKeyId: keys.access_key_id,
    secretAccessKey: keys.secret_access_key,
    kmsKeyId: keys.kms_key_id,
    iceberg: iceberg ?? undefined,
    icebergSecret: await catalogSecret(vault, iceberg),
    inProjectBucket: isProjectBucket(governance, storage.location.split("/")[2]),
  });
}

async function catalogSecret(vault: Vault, iceberg: Settings["iceberg"]): Promise<Record<string, string>> {
  return iceberg?.secret ? secretWith(vault, iceberg.secret, "catalog", ["token"], ["client_id", "client_secret"]) : {};
}

export async function namespacesOf(vault: Vault, iceberg: NonNullable<Settings["iceberg"]>, signal?: AbortSignal) {
  const { endpoint, warehouse } = iceberg;
  return openCatalog({ endpoint, warehouse, secret: await catalogSecret(vault, iceberg) }, signal).namespaces();
}

/** For a plan, which so holds a remote's credentials only if it reads that remote. */
export function datasetsOf(vault: Vault, { context, datasets }: Expansion) {
  return Promise.all(
    datasets.map(async (each) => ({ ...each, remote: await accessTo(vault, context.governance, each.remote) })),
  );
}
