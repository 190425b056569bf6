/** Registers a test's bucket as a remote. */
import type { Lake } from "./lake.ts";
import type { Variables } from "./programs.ts";

/** Stores the bucket's keys as a secret, and gives a remote's storage settings. */
export async function remoteStorage({ admin }: Lake, bucket: Variables, prefix: string) {
  const values = {
    access_key_id: String(bucket.LAKEHOUSE_S3_ACCESS_KEY_ID),
    secret_access_key: String(bucket.LAKEHOUSE_S3_SECRET_ACCESS_KEY),
  };
  await admin.secrets.setSecret({ name: "keys", values });
  return { location: `s3://${bucket.LAKE_BUCKET}/${prefix}`, endpoint: bucket.LAKEHOUSE_S3_ENDPOINT, secret: "keys" };
}
