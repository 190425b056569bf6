/** Starts engines that are attached to one project's DuckLake, with just the credentials for reading or for writing it. */

import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { getCACertificates } from "node:tls";
import { tlsOf } from "@lakehouse/database";
import { type Access, branchViews, metadataSchemaName, type Role } from "@lakehouse/ducklake";
import { type Engine, reportDownloads, startEngine } from "@lakehouse/engine";
import { ignoreInliningLimits } from "@lakehouse/engine/faults";
import type { EngineSettings } from "@lakehouse/engine/settings";
import version from "@lakehouse/engine/version.json" with { type: "json" };
import { committedCatalog, exportsFolder, sparkFolder, stagedCopiesFolder, variables } from "@lakehouse/plans";
import { quoteName, quoteText } from "@lakehouse/sql";
import type { Root, S3Access } from "@lakehouse/storage";
import { directCatalog } from "./direct-scans.ts";
import type { Confinement } from "./mounts/confinement.ts";
import type { ExecutorSettings } from "./settings.ts";

export interface LakeEngineOptions {
  settings: EngineSettings & Pick<ExecutorSettings, "LAKEHOUSE_DUCKLAKE_URL" | "LAKEHOUSE_S3_CA_FILE">;
  project: string;
  root: Root;
  s3: S3Access | undefined;
  /** `create` makes DuckLake's tables, as the database's owner. Such an engine runs nothing else. `branch` writes only to sessions' branches. */
  access: Access | "create" | "branch";
  role?: Role;
  remotes?: Confinement;
  upkeep?: boolean;
}

export function startLakeEngine(options: LakeEngineOptions): Promise<Engine> {
  const { settings, root, s3, access, project, remotes, upkeep } = options;
  const writes = access === "write" || access === "branch";
  return startEngine({
    settings,
    // Checking an extension's signature is much of an engine's start, and a lake in a folder needs no HTTP.
    extensions: [
      ...version.extensions.filter((name) => name !== "httpfs" || s3 || remotes),
      ...(remotes?.extensions ?? []),
    ],
    allowed: [
      ...["_tables/", ...(writes ? ["_system/staging/"] : [exportsFolder, sparkFolder, stagedCopiesFolder])].map(
        root.url,
      ),
      ...(remotes?.areas ?? []),
    ],
    async prepare(engine) {
      // Once locked, the engine can make folders only inside this one.
      if (!s3 && access !== "read") await mkdir(root.url("_tables/"), { recursive: true });
      if (s3 || remotes) await verifyStore(engine, s3 ?? { caFile: settings.LAKEHOUSE_S3_CA_FILE });
      await attach(engine, options);
      if (access === "write") await ignoreInliningLimits(engine, project, metadataSchemaName(project));
      for (const sql of [
        ...identityMacros(project),
        ...(remotes?.statements ?? cacheSettings),
        ...(writes ? writerSettings : readerSettings),
        ...(upkeep ? upkeepSettings : []),
        // A write needs the log for its new files, and counts its downloads there.
        ...(access === "read" && (s3 || remotes) ? [reportDownloads] : []),
      ])
        await engine.query(sql);
    },
  });
}

/** A lake's files never change, so what is cached of them needs no checking. A remote's do. */
const cacheSettings = [
  "SET GLOBAL parquet_metadata_cache = true",
  "SET GLOBAL enable_http_metadata_cache = true",
  "SET GLOBAL validate_external_file_cache = 'NO_VALIDATION'",
];

const readerSettings = [`ATTACH ':memory:' AS ${directCatalog}`];

const writerSettings = [
  // Writers of different tables race for the next snapshot id, and the loser only sends its metadata again.
  "SET GLOBAL ducklake_max_retry_count = 40",
  "SET GLOBAL ducklake_retry_wait_ms = 4",
  "SET GLOBAL ducklake_retry_backoff = 1.1",
];

/** Only the log says which files a compaction read, and it would miss those that came from the cache. */
const upkeepSettings = ["SET GLOBAL enable_external_file_cache = false"];

/** DuckDB's own answers are about the engine, not about the caller. */
function identityMacros(project: string): string[] {
  const answers = {
    [`getvariable('${variables.user}')`]: ["current_user", "current_role", "session_user", "user"],
    [`getvariable('${variables.schema}')`]: ["current_schema"],
    [quoteText(project)]: ["current_database", "current_catalog"],
  };
  return Object.entries(answers).flatMap(([answer, names]) =>
    names.map((name) => `CREATE TEMP MACRO ${quoteName(name)}() AS ${answer}`),
  );
}

/** Opens the engine's way to Postgres, and makes the secret `catalog`. With no role, it connects as the URL's. */
export async function connectionText(engine: Engine, given: string, role?: Role): Promise<string> {
  const url = new URL(given);
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const tls = tlsOf(url);
  if (tls.sslmode?.startsWith("verify") && !tls.sslrootcert) {
    // libpq would look in a home folder, where the service itself trusts what Node does.
    tls.sslrootcert = join(engine.folder, "authorities.pem");
    await writeFile(tls.sslrootcert, getCACertificates().join("\n"));
  }
  const connection = {
    ...tls,
    // The certificate is checked against `host`, while the bytes go through the relay.
    host,
    hostaddr: "127.0.0.1",
    port: String(await engine.ask("relay", { host, port: Number(url.port || 5432) })),
    dbname: decodeURIComponent(url.pathname.slice(1)),
    user: role?.name ?? decodeURIComponent(url.username),
    gssencmode: "disable",
    connect_timeout: "10",
    // A standby would answer with stale rows.
    target_session_attrs: "read-write",
  };
  const pairs = Object.entries(connection).map(([name, value]) => `${name}='${value.replace(/['\\]/g, "\\$&")}'`);
  // Errors echo the connection's text, so the password goes in a secret.
  await engine.query(
    `CREATE SECRET catalog (TYPE postgres, PASSWORD ${quoteText(role?.password ?? decodeURIComponent(url.password))})`,
  );
  return pairs.join(" ");
}

async function attach(engine: Engine, { settings, project, root, access, role }: LakeEngineOptions): Promise<void> {
  const text = await connectionText(engine, settings.LAKEHOUSE_DUCKLAKE_URL, role);
  const attachAs = (name: string, lake: string, readOnly: boolean): Promise<unknown> =>
    engine.query(`ATTACH ${quoteText(`ducklake:postgres:${text}`)} AS ${quoteName(name)} (
      DATA_PATH ${quoteText(root.url("_tables/"))}, OVERRIDE_DATA_PATH true,
      METADATA_SCHEMA ${quoteText(metadataSchemaName(lake))}, META_SECRET 'catalog', DATA_INLINING_ROW_LIMIT 0,
      CREATE_IF_NOT_EXISTS ${access === "create"}${readOnly ? ", READ_ONLY" : ""})`);
  await attachAs(project, access === "branch" ? branchViews : project, access === "read");
  if (access === "branch") await attachAs(committedCatalog, project, true);
}

export async function verifyStore(engine: Engine, { caFile }: Pick<S3Access, "caFile">): Promise<void> {
  if (caFile) {
    // DuckDB would trust that file alone, but a remote may be at a public store.
    const bundle = join(engine.folder, "store-authorities.pem");
    await writeFile(bundle, [...getCACertificates(), await readFile(caFile, "utf8")].join("\n"));
    await engine.query(`SET GLOBAL ca_cert_file = ${quoteText(bundle)}`);
  }
  await engine.query("SET GLOBAL enable_server_cert_verification = true");
}

/** Secrets can still be replaced after the lock, which is how credentials are refreshed. */
export function storageSecret(s3: S3Access, root: Root): string {
  return s3Secret("storage", s3, root.url(""));
}

export function s3Secret(name: string, s3: S3Access, scope: string): string {
  const endpoint = s3.endpoint ? new URL(s3.endpoint) : undefined;
  const options = {
    KEY_ID: s3.accessKeyId,
    SECRET: s3.secretAccessKey,
    SESSION_TOKEN: s3.sessionToken,
    REGION: s3.region,
    ENDPOINT: endpoint && endpoint.host + endpoint.pathname.replace(/\/$/, ""),
    URL_STYLE: s3.pathStyle ? "path" : "vhost",
    KMS_KEY_ID: s3.kmsKeyId,
    SCOPE: scope,
  };
  const given = Object.entries(options).flatMap(([name, value]) => (value ? [`${name} ${quoteText(value)}`] : []));
  return `CREATE OR REPLACE SECRET ${name} (TYPE s3, USE_SSL ${endpoint?.protocol !== "http:"}, ${given.join(", ")})`;
}
