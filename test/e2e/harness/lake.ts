/** Real lakes for tests: `lakehouse dev`, or separate `lakehouse serve` processes. LAKEHOUSE_TEST_LOGS=1 shows their logs. */
import { mkdir, mkdtemp, readFile, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient, type LakehouseClient } from "@lakehouse/client";
import { generateKeys } from "@lakehouse/launcher/keys";
import { persist } from "@lakehouse/runtime";
import { createBucket, createDatabase, freePorts } from "@lakehouse/testing";
import { type CommandResult, runCommand, type ServerProcess, startServer, type Variables } from "./programs.ts";

/** `npm run test:cluster-e2e` sets it, and `startLake` then installs the chart. */
const onCluster = !!process.env.LAKEHOUSE_TEST_ON_CLUSTER;

export const storageKinds: ("local" | "s3")[] = onCluster ? ["s3"] : ["local", "s3"];

export interface LakeOptions {
  /** Local by default. */
  storage?: (typeof storageKinds)[number];
  /** For every service. It wins over what the harness sets. */
  environment?: Variables;
  /** Where its folder is made, if not among the system's temporary files. */
  parent?: string;
}

export interface DevOptions extends LakeOptions {
  demo?: boolean;
  /** The folder of a lake that exists, and its administrator's token. */
  existing?: { dir: string; adminToken: string };
}

export interface User {
  client: LakehouseClient;
  token: string;
}

export interface Lake {
  url: string;
  /** Where profile files and links lead. */
  sharingUrl: string;
  grpcAddress: string;
  postgresPort: number;
  admin: LakehouseClient;
  adminToken: string;
  /** Creates a user, with a token and no grants. */
  user(email: string): Promise<User>;
  /** Runs the CLI, as the administrator unless given a token. */
  cli(args: string[], options?: { token?: string; input?: string; cwd?: string }): Promise<CommandResult>;
  controlUrl: string;
  ducklakeUrl: string;
  /** LAKEHOUSE_STORAGE_DIR, or LAKE_BUCKET and the LAKEHOUSE_S3_* variables. */
  storage: Variables;
  /** For a test's own files. It is removed when the lake stops. */
  folder: string;
  stop(): Promise<void>;
}

export interface DevLake extends Lake {
  process: ServerProcess;
}

export async function startLake(options: DevOptions = {}): Promise<DevLake> {
  if (onCluster) return (await import("../../cluster/lake.ts")).installLake(options);
  const ground = await prepareGround(options);
  const [port] = await freePorts(3);
  const dir = options.existing?.dir ?? join(ground.folder, "lake");
  const args = ["dev", "--dir", dir, "--port", String(port), ...(options.demo ? ["--demo"] : [])];
  const variables = { LAKEHOUSE_BACKUP_LOCATION: join(ground.folder, "backups"), ...ground.variables };
  const dev = await startServer(args, variables, "is running at");
  const adminToken = options.existing?.adminToken ?? (await readFile(join(dir, "admin.token"), "utf8")).trim();
  return { ...(await connect(ground, port, adminToken, [[dev]])), process: dev };
}

type Service = "catalog" | "query" | "ingest" | "maintenance" | "sharing" | "gateway";

export interface Cluster extends Lake, Record<Service, ServerProcess[]> {
  /** Each gateway's. `url` is the first. */
  urls: string[];
  /** Each sharing replica's. Profile files and links name the first. */
  sharingUrls: string[];
}

export interface ClusterOptions extends LakeOptions {
  /** By default one of each, but none of maintenance or sharing. */
  replicas?: Partial<Record<Service, number>>;
  /** For one service only: for all its replicas or, as a list, for each. */
  environmentOf?: Partial<Record<Service, Variables | Variables[]>>;
}

export async function startCluster(options: ClusterOptions = {}): Promise<Cluster> {
  const ground = await prepareGround(options);
  const keys = generateKeys();
  const portsOf = (service: Service) =>
    Promise.all(Array.from({ length: options.replicas?.[service] ?? 1 }, async () => (await freePorts(3))[0]));
  const ports = {
    catalog: await portsOf("catalog"),
    query: await portsOf("query"),
    ingest: await portsOf("ingest"),
    maintenance: await portsOf("maintenance"),
    sharing: await portsOf("sharing"),
    gateway: await portsOf("gateway"),
  };
  const sharingUrls = ports.sharing.map((port) => `${ground.scheme}://127.0.0.1:${port}`);
  const addressOf = (service: Service) => ports[service].map((port) => `127.0.0.1:${port + 1}`).join(",");
  const serve = (service: Service) =>
    Promise.all(
      ports[service].map((port, replica) => {
        const own = options.environmentOf?.[service];
        const variables = {
          LAKEHOUSE_DUCKLAKE_READ_URL: ground.ducklakeUrl,
          LAKEHOUSE_CATALOG_ADDRESS: addressOf("catalog"),
          LAKEHOUSE_QUERY_ADDRESS: addressOf("query"),
          LAKEHOUSE_INGEST_ADDRESS: addressOf("ingest"),
          LAKEHOUSE_MAINTENANCE_ADDRESS: addressOf("maintenance"),
          LAKEHOUSE_SHARING_URL: sharingUrls[0] ?? "",
          LAKEHOUSE_HTTP_PORT: String(port),
          LAKEHOUSE_GRPC_PORT: String(port + 1),
          LAKEHOUSE_PGWIRE_PORT: String(port + 2),
          LAKEHOUSE_SCRATCH_DIR: join(ground.folder, `scratch-${service}-${replica}`),
          ...keys[service],
          ...ground.variables,
          ...(Array.isArray(own) ? own[replica] : own),
        };
        return startServer(["serve", service], variables, "is serving");
      }),
    );

  const [catalog, query] = await Promise.all([serve("catalog"), serve("query")]);
  const [ingest, gateway, maintenance, sharing] = await Promise.all([
    serve("ingest"),
    serve("gateway"),
    options.replicas?.maintenance ? serve("maintenance") : [],
    options.replicas?.sharing ? serve("sharing") : [],
  ]);
  const adminToken = String(keys.catalog.LAKEHOUSE_BOOTSTRAP_TOKEN);
  const lake = await connect(ground, ports.gateway[0] as number, adminToken, [
    gateway,
    [...ingest, ...maintenance, ...sharing],
    query,
    catalog,
  ]);
  const urls = ports.gateway.map((port) => `${ground.scheme}://127.0.0.1:${port}`);
  await Promise.all(urls.map(untilReady));
  return {
    ...lake,
    urls,
    sharingUrl: sharingUrls[0] ?? "",
    sharingUrls,
    catalog,
    query,
    ingest,
    maintenance,
    sharing,
    gateway,
  };
}

export async function untilReady(url: string): Promise<void> {
  await persist(
    60_000,
    () => true,
    async () => {
      const response = await fetch(`${url}/readyz`);
      const text = await response.text();
      if (response.status !== 200 || /query|ingest/.test(text)) throw new Error(text);
    },
  );
}

type Ground = Awaited<ReturnType<typeof prepareGround>>;

async function prepareGround({ storage: kind = "local", environment = {}, parent = tmpdir() }: LakeOptions) {
  const folder = await realpath(await mkdtemp(join(parent, "lakehouse-e2e-")));
  const storage = kind === "s3" ? await createBucket() : { LAKEHOUSE_STORAGE_DIR: join(folder, "storage") };
  if (storage.LAKEHOUSE_STORAGE_DIR) await mkdir(storage.LAKEHOUSE_STORAGE_DIR);
  const controlUrl = environment.LAKEHOUSE_DATABASE_URL ?? (await createDatabase());
  const ducklakeUrl = environment.LAKEHOUSE_DUCKLAKE_URL ?? (await createDatabase());
  const databases = { LAKEHOUSE_DATABASE_URL: controlUrl, LAKEHOUSE_DUCKLAKE_URL: ducklakeUrl };
  const scheme = environment.LAKEHOUSE_TLS_CERT_FILE ? "https" : "http";
  return { scheme, folder, storage, controlUrl, ducklakeUrl, variables: { ...storage, ...databases, ...environment } };
}

/** `tiers` are stopped in order. */
async function connect(ground: Ground, port: number, adminToken: string, tiers: ServerProcess[][]): Promise<Lake> {
  const { folder, storage, controlUrl, ducklakeUrl } = ground;
  const url = `${ground.scheme}://127.0.0.1:${port}`;
  await untilReady(url);
  return {
    ...publicSide(url, adminToken, folder),
    sharingUrl: url,
    controlUrl,
    ducklakeUrl,
    storage,
    async stop() {
      for (const tier of tiers) await Promise.all(tier.map((server) => server.stop()));
      await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** The ports for gRPC and the Postgres wire follow that of `url`. */
export function publicSide(url: string, adminToken: string, folder: string) {
  const port = Number(new URL(url).port);
  const admin = createClient({ url, token: adminToken });
  return {
    url,
    grpcAddress: `127.0.0.1:${port + 1}`,
    postgresPort: port + 2,
    admin,
    adminToken,
    folder,
    async user(email) {
      await admin.identity.createPrincipal({ name: email });
      const { secret: token } = await admin.identity.createToken({ principal: email });
      return { client: createClient({ url, token }), token };
    },
    cli: (args, { token = adminToken, input, cwd = folder } = {}) =>
      runCommand(args, { LAKEHOUSE_URL: url, LAKEHOUSE_TOKEN: token, HOME: folder }, input, cwd),
  } satisfies Partial<Lake>;
}
