/** Looks into a lake's storage, of either kind, without the lake's own code. */
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { S3 } from "@aws-sdk/client-s3";
import type { Variables } from "./programs.ts";

export interface Objects {
  /** Sorted. */
  list(prefix?: string): Promise<string[]>;
  get(key: string): Promise<Uint8Array>;
  put(key: string, body: string | Uint8Array): Promise<unknown>;
  delete(key: string): Promise<unknown>;
}

export function objectsOf(storage: Variables): Objects {
  return storage.LAKEHOUSE_STORAGE_DIR ? inFolder(storage.LAKEHOUSE_STORAGE_DIR) : inBucket(storage);
}

function inFolder(dir: string): Objects {
  return {
    async list(prefix = "") {
      const files = (await readdir(dir, { recursive: true, withFileTypes: true })).filter((entry) => entry.isFile());
      const keys = files.map(({ parentPath, name }) => relative(dir, join(parentPath, name)));
      return keys.filter((key) => key.startsWith(prefix)).sort();
    },
    get: (key) => readFile(join(dir, key)),
    put: (key, body) => mkdir(dirname(join(dir, key)), { recursive: true }).then(() => writeFile(join(dir, key), body)),
    delete: (key) => rm(join(dir, key)),
  };
}

function inBucket(storage: Variables): Objects {
  const Bucket = storage.LAKE_BUCKET;
  const s3 = new S3({
    endpoint: storage.LAKEHOUSE_S3_ENDPOINT,
    region: storage.LAKEHOUSE_S3_REGION,
    forcePathStyle: true,
    credentials: {
      accessKeyId: String(storage.LAKEHOUSE_S3_ACCESS_KEY_ID),
      secretAccessKey: String(storage.LAKEHOUSE_S3_SECRET_ACCESS_KEY),
    },
  });
  return {
    async list(Prefix) {
      const { Contents = [] } = await s3.listObjectsV2({ Bucket, Prefix });
      return Contents.map(({ Key }) => String(Key)).sort();
    },
    get: async (Key) => (await (await s3.getObject({ Bucket, Key })).Body?.transformToByteArray()) ?? new Uint8Array(),
    put: (Key, Body) => s3.putObject({ Bucket, Key, Body }),
    delete: (Key) => s3.deleteObject({ Bucket, Key }),
  };
}
