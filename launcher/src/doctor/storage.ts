/** Whether storage works, for the service and for its engines, which have connections of their own. */
import { text } from "node:stream/consumers";
import { isEngineError, startEngine } from "@lakehouse/engine";
import { engineSettings } from "@lakehouse/engine/settings";
import version from "@lakehouse/engine/version.json" with { type: "json" };
import { connectionText, storageSecret, verifyStore } from "@lakehouse/executor";
import { type Environment, readSettings } from "@lakehouse/runtime";
import { quoteText } from "@lakehouse/sql";
import { openStorage, type Root, type S3Access, storageSettings } from "@lakehouse/storage";
import { Fault } from "./findings.ts";

const folder = "_system/doctor/";

type Place = { root: Root; key: string; s3: S3Access | undefined };

async function inStorage(environment: Environment, work: (place: Place) => Promise<unknown>): Promise<string> {
  const storage = openStorage(readSettings(storageSettings, environment));
  try {
    const root = storage.root({ name: "lake", bucket: "" });
    await work({ root, key: folder + crypto.randomUUID(), s3: await storage.s3Access() });
    return root.url("");
  } finally {
    await storage.close();
  }
}

export async function checkStorage(environment: Environment): Promise<string> {
  const url = await inStorage(environment, async ({ root, key }) => {
    await root.ensure();
    await root.put(key, Buffer.from(key));
    try {
      const listed = await Array.fromAsync(root.list(key));
      if ((await text(await root.get(key))) !== key || listed.length !== 1)
        throw new Fault("An object was not there at once.", "Use a store with strong read-after-write consistency.");
    } finally {
      await root.delete([key]);
    }
  });
  return `Wrote, read, listed and deleted an object in ${url}${folder}.`;
}

/** Sharing only reads what query has written. */
export async function checkExports(environment: Environment): Promise<string> {
  const exports = "_system/shares/";
  const url = await inStorage(environment, async ({ root }) => {
    for await (const _ of root.list(exports)) return;
  });
  return `Listed ${url}${exports}.`;
}

type Prepare = NonNullable<Parameters<typeof startEngine>[0]["prepare"]>;

async function onEngine(environment: Environment, prepare?: Prepare): Promise<void> {
  const settings = readSettings(engineSettings, environment);
  const engine = await startEngine({ settings, extensions: version.extensions, prepare });
  engine.kill();
  await engine.ended;
}

export async function checkExtensions(environment: Environment): Promise<string> {
  await onEngine(environment).catch((error) => {
    const remedy = isEngineError(error)
      ? `Put the extensions of DuckDB ${version.duckdb} for this platform in LAKEHOUSE_EXTENSION_DIR. In a checkout, npm start does.`
      : "Set LAKEHOUSE_SCRATCH_DIR to a folder that this user can write.";
    throw new Fault(error.message, remedy);
  });
  return `DuckDB ${version.duckdb} loaded ${version.extensions.join(", ")}.`;
}

export async function checkEngineDatabase(environment: Environment): Promise<string> {
  await onEngine(environment, async (engine) => {
    const text = await connectionText(engine, String(environment.LAKEHOUSE_DUCKLAKE_URL));
    await engine.query(`ATTACH ${quoteText(text)} AS tried (TYPE postgres, SECRET catalog, READ_ONLY)`);
  });
  return "An engine connected to DuckLake's database.";
}

export async function checkEngineStorage(environment: Environment): Promise<string> {
  await inStorage(environment, ({ root, key, s3 }) =>
    onEngine(environment, async (engine) => {
      if (!s3) return;
      await verifyStore(engine, s3);
      await engine.query(storageSecret(s3, root));
      await engine.query(`COPY (SELECT 1) TO ${quoteText(root.url(key))} (FORMAT parquet)`);
      await engine.query(`FROM read_parquet(${quoteText(root.url(key))})`).finally(() => root.delete([key]));
    }),
  );
  return "An engine wrote and read a Parquet file.";
}
