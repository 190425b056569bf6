/** A remote's object storage, reached with the remote's own keys and never with the lake's. */
import type { RemoteAccess } from "@lakehouse/proto/internal";
import { untilAborted } from "@lakehouse/runtime";
import { hasReason, type LakehouseError } from "@lakehouse/runtime/errors";
import type { Root } from "@lakehouse/storage";
import { remoteFailed } from "./failure.ts";

export interface Reach {
  access: RemoteAccess;
  bucket: string;
  caFile?: string;
  signal: AbortSignal;
}

/** `work` gets the whole bucket, so it must keep to the remote's location. */
export async function inBucket<T>(
  { access, bucket, caFile, signal }: Reach,
  work: (bucket: Root) => Promise<T>,
): Promise<T> {
  // The S3 client is large, and catalog needs it only in a lake that has remotes.
  const { openStorage } = await import("@lakehouse/storage");
  const store = openStorage({
    LAKE_BUCKET: bucket,
    LAKEHOUSE_S3_ENDPOINT: access.storage?.endpoint || undefined,
    LAKEHOUSE_S3_REGION: access.storage?.region || "us-east-1",
    LAKEHOUSE_S3_ACCESS_KEY_ID: access.accessKeyId,
    LAKEHOUSE_S3_SECRET_ACCESS_KEY: access.secretAccessKey,
    LAKEHOUSE_S3_KMS_KEY_ID: access.kmsKeyId || undefined,
    LAKEHOUSE_S3_CA_FILE: caFile,
  });
  try {
    return await untilAborted(work(store.root({ name: "lake", bucket: "" })), signal);
  } catch (error) {
    throw hasReason(error, "UNAVAILABLE") ? storageFailure(error) : error;
  } finally {
    await store.close();
  }
}

/** Fails if `work` goes for `ms` without calling `progress`, or ending. */
export async function unlessSilent<T>(ms: number, work: (progress: () => void) => Promise<T>): Promise<T> {
  const silence = Promise.withResolvers<never>();
  const timer = setTimeout(() => silence.reject(storageFailed(`did not answer within ${ms / 1000} seconds`)), ms);
  try {
    return await Promise.race([work(() => timer.refresh()), silence.promise]);
  } finally {
    clearTimeout(timer);
  }
}

function storageFailure({ cause }: Error): LakehouseError {
  const status = (cause as { $metadata?: { httpStatusCode?: number } } | undefined)?.$metadata?.httpStatusCode ?? 0;
  const problems: Record<number, string> = {
    301: "is in another region",
    403: "refused its credentials",
    404: "has no such bucket",
  };
  return storageFailed(problems[status] ?? "can't be reached", cause);
}

function storageFailed(problem: string, cause?: unknown): LakehouseError {
  return remoteFailed(`The remote's storage ${problem}.`, {
    hint: "An administrator can check the remote's settings.",
    cause,
  });
}
