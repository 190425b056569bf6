/** The lake's storage: a local folder or an S3-compatible store, behind one interface. */
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { S3 } from "@aws-sdk/client-s3";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { createBucketStore } from "./bucket-store.ts";
import { credentialSource } from "./credentials.ts";
import { createFolderStore } from "./folder-store.ts";
import { type Project, placeOf } from "./keys.ts";
import { createRoot, type Root } from "./root.ts";
import type { StorageSettings } from "./settings.ts";

export type { Root, StoredObject } from "./root.ts";

/** All that another S3 client, such as DuckDB's, needs. */
export interface S3Access {
  /** A URL. Unset for AWS. */
  endpoint?: string;
  region: string;
  pathStyle: boolean;
  caFile?: string;
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

export interface Storage {
  root(project: Project): Root;
  /** With the current credentials, and cheap enough for every statement. Undefined on local storage. */
  s3Access(): Promise<S3Access | undefined>;
  close(): Promise<void>;
}

/** Makes no request yet. Call `ensure` on a root to check that the storage can be reached. */
export function openStorage(settings: StorageSettings): Storage {
  const dir = settings.LAKEHOUSE_STORAGE_DIR;
  return dir ? openFolder(resolve(dir)) : openS3(settings);
}

export const pingStorage = (storage: Storage): Promise<void> => storage.root({ name: "lake", bucket: "" }).ensure();

function openFolder(dir: string): Storage {
  const store = createFolderStore(dir);
  return {
    root(project) {
      const { bucket, prefix } = placeOf(project, "");
      if (!bucket) return createRoot(store, prefix);
      throw new LakehouseError("FAILED_PRECONDITION", `The bucket "${bucket}" can't be used: this lake isn't on S3.`);
    },
    s3Access: async () => undefined,
    close: async () => {},
  };
}

function openS3(settings: StorageSettings): Storage {
  const { LAKEHOUSE_S3_ENDPOINT: endpoint, LAKEHOUSE_S3_REGION: region, LAKE_BUCKET } = settings;
  const pathStyle = settings.LAKEHOUSE_S3_PATH_STYLE ?? endpoint !== undefined;
  const caFile = settings.LAKEHOUSE_S3_CA_FILE && resolve(settings.LAKEHOUSE_S3_CA_FILE);
  const ca = caFile && readFileSync(caFile);
  const credentials = credentialSource(settings);

  let client: Promise<S3> | undefined;
  const connect = () => {
    client ??= import("@aws-sdk/client-s3").then(
      ({ S3 }) =>
        new S3({
          endpoint,
          region,
          credentials,
          forcePathStyle: pathStyle,
          // DuckDB wouldn't follow AWS_ENDPOINT_URL, and both must reach the same store.
          ignoreConfiguredEndpointUrls: true,
          // Many compatible stores reject the checksums that the SDK adds by default.
          requestChecksumCalculation: "WHEN_REQUIRED",
          responseChecksumValidation: "WHEN_REQUIRED",
          requestHandler: { connectionTimeout: 10_000, socketTimeout: 120_000, httpsAgent: { ca } },
        }),
    );
    return client;
  };

  return {
    root(project) {
      const { bucket = LAKE_BUCKET, prefix } = placeOf(project, LAKE_BUCKET);
      return createRoot(createBucketStore(connect, bucket), prefix);
    },
    async s3Access() {
      const { accessKeyId, secretAccessKey, sessionToken } = await credentials();
      return { endpoint, region, pathStyle, caFile, accessKeyId, secretAccessKey, sessionToken };
    },
    close: async () => (await client)?.destroy(),
  };
}
