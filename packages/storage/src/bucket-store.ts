/** Objects in a bucket. The SDK takes a while to load, so that happens on first use. */
import { hash } from "node:crypto";
import { Readable } from "node:stream";
import type { DeleteObjectsCommand, DeleteObjectsRequest, S3, StorageClass } from "@aws-sdk/client-s3";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { missingObject, type Store } from "./root.ts";

/** An upload holds about three parts in memory, and S3 allows it 10,000: objects may reach 156 GiB. */
const partSize = 16 * 2 ** 20;
const keysPerDelete = 1000;

function bucketError(bucket: string, cause: Error & { $metadata?: { httpStatusCode?: number } }): LakehouseError {
  const refused = (problem: string, hint: string) =>
    new LakehouseError("FAILED_PRECONDITION", `The bucket "${bucket}" ${problem}.`, { hint, cause });
  switch (cause.$metadata?.httpStatusCode) {
    case 404:
      return refused("does not exist", "Create it first: Lakehouse makes no buckets.");
    case 301:
      return refused("is in another region", "Set LAKEHOUSE_S3_REGION.");
    case 401:
    case 403:
      return refused("refuses Lakehouse's credentials", "Check the S3 keys and the bucket's policy.");
    default:
      return new LakehouseError("UNAVAILABLE", `The bucket "${bucket}" can't be reached.`, {
        hint: "Check LAKEHOUSE_S3_ENDPOINT, the credentials and, for a private authority, LAKEHOUSE_S3_CA_FILE.",
        cause,
      });
  }
}

/** The request needs a checksum. The SDK sends only a CRC32, and many compatible stores demand an MD5. */
async function deletion(request: DeleteObjectsRequest): Promise<DeleteObjectsCommand> {
  const command = new (await import("@aws-sdk/client-s3")).DeleteObjectsCommand(request);
  command.middlewareStack.add(
    (next) => (call) => {
      const { headers, body } = call.request as { headers: Record<string, string>; body: string };
      headers["content-md5"] = hash("md5", body, "base64");
      return next(call);
    },
    { step: "build" },
  );
  return command;
}

export function createBucketStore(client: () => Promise<S3>, Bucket: string): Store {
  return {
    url: (key) => `s3://${Bucket}/${key}`,
    async put(Key, body, options) {
      const { Upload } = await import("@aws-sdk/lib-storage");
      const s3 = await client();
      const StorageClass = options?.storageClass as StorageClass | undefined;
      const params = { Bucket, Key, StorageClass, Body: Readable.from(body, { objectMode: false }) };
      await new Upload({ client: s3, params, partSize, queueSize: 2 }).done();
    },
    async get(Key, range) {
      const Range = range && `bytes=${range.start}-${range.end}`;
      try {
        return (await (await client()).getObject({ Bucket, Key, Range })).Body as Readable;
      } catch (error) {
        throw (error as Error).name === "NoSuchKey" ? missingObject(error) : error;
      }
    },
    async presign(Key, expiresIn) {
      const { getSignedUrl } = await import("@aws-sdk/s3-request-presigner");
      const { GetObjectCommand } = await import("@aws-sdk/client-s3");
      return getSignedUrl(await client(), new GetObjectCommand({ Bucket, Key }), { expiresIn });
    },
    async *list(Prefix) {
      let ContinuationToken: string | undefined;
      do {
        const page = await (await client()).listObjectsV2({ Bucket, Prefix, ContinuationToken });
        for (const { Key = "", Size = 0, LastModified = new Date() } of page.Contents ?? []) {
          // Consoles mark a folder with an empty object.
          if (!Key.endsWith("/")) yield { key: Key, size: Size, modified: LastModified };
        }
        ContinuationToken = page.NextContinuationToken;
      } while (ContinuationToken);
    },
    async delete(keys) {
      for (let start = 0; start < keys.length; start += keysPerDelete) {
        const Objects = keys.slice(start, start + keysPerDelete).map((Key) => ({ Key }));
        const { Errors } = await (await client()).send(await deletion({ Bucket, Delete: { Objects, Quiet: true } }));
        if (Errors?.length) throw new Error(`${Errors.length} objects were not deleted: ${Errors[0]?.Code}`);
      }
    },
    async ensure() {
      await (await client()).headBucket({ Bucket }).catch((error) => {
        throw bucketError(Bucket, error);
      });
    },
  };
}
