/** A remote as an executor reaches it: with its own keys, and never with the lake's. */
import type { RemoteAccess } from "@lakehouse/proto/internal";
import {
  type IcebergClient,
  inBucket,
  type Location,
  openCatalog,
  parseLocation,
  remoteFailed,
  unlessSilent,
} from "@lakehouse/remotes";
import type { Root, S3Access, StoredObject } from "@lakehouse/storage";
import type { Execution } from "../engines.ts";

export interface Remote {
  location: Location;
  s3: S3Access;
  catalog?: IcebergClient;
  /** `work` gets the whole bucket, so it must keep to the location. */
  inBucket<T>(work: (bucket: Root) => Promise<T>): Promise<T>;
}

const maxObjects = 1_000_000;
const silenceMs = 15_000;

export function openRemote({ settings, signal }: Execution, access: RemoteAccess | undefined): Remote {
  if (!access?.storage || !access.accessKeyId || !access.secretAccessKey)
    throw new Error("The plan's remote is incomplete.");
  const { storage, iceberg, accessKeyId, secretAccessKey } = access;
  const lakeBucket = settings.LAKEHOUSE_STORAGE_DIR ? undefined : settings.LAKE_BUCKET;
  const location = parseLocation(storage.location, (bucket) => access.inProjectBucket || bucket === lakeBucket);
  const endpoint = storage.endpoint || undefined;
  const region = storage.region || "us-east-1";
  const kmsKeyId = access.kmsKeyId || undefined;
  return {
    location,
    s3: { endpoint, region, pathStyle: !!endpoint, accessKeyId, secretAccessKey, kmsKeyId },
    catalog:
      iceberg &&
      openCatalog({ endpoint: iceberg.endpoint, warehouse: iceberg.warehouse, secret: access.icebergSecret }, signal),
    inBucket: (work) =>
      inBucket({ access, bucket: location.bucket, caFile: settings.LAKEHOUSE_S3_CA_FILE, signal }, work),
  };
}

/** Objects by their keys, which are relative to the folder that was listed. */
export type Listing = Map<string, StoredObject>;

/** The objects under a folder that pass `wanted`. An empty object holds no rows, and no reader takes it. */
export function listObjects(remote: Remote, folder: string, wanted = (_key: string) => true): Promise<Listing> {
  return remote.inBucket((bucket) =>
    unlessSilent(silenceMs, async (progress) => {
      const listing: Listing = new Map();
      for await (const object of bucket.list(folder)) {
        progress();
        if (object.size > 0 && wanted(object.key)) listing.set(object.key.slice(folder.length), object);
        if (listing.size > maxObjects)
          throw remoteFailed("The remote's folder is past the limit of 1,000,000 objects.");
      }
      return listing;
    }),
  );
}
