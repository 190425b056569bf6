/** S3 credentials: static keys, or the AWS provider chain's, renewed ahead of time. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { StorageSettings } from "./settings.ts";

export interface Credentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
  expiration?: Date;
}

export type CredentialSource = () => Promise<Credentials>;

const longestUse = 15 * 60_000;
const retryDelay = 10_000;

const lifeLeft = ({ expiration }: Credentials) => (expiration?.getTime() ?? Number.POSITIVE_INFINITY) - Date.now();

/**
 * Renews credentials halfway through their life. The SDK would wait for the last five minutes, but a statement keeps
 * the credentials that it began with. While `source` fails, the old ones are used until they expire.
 */
function renewing(source: CredentialSource): CredentialSource {
  let current: Credentials | undefined;
  let renewAt = 0;
  let renewal: Promise<Credentials> | undefined;

  async function renew(): Promise<Credentials> {
    try {
      current = await source();
      renewAt = Date.now() + Math.min(lifeLeft(current) / 2, longestUse);
    } catch (cause) {
      if (!current || lifeLeft(current) <= 0) {
        throw new LakehouseError("UNAVAILABLE", "Lakehouse has no credentials for its storage.", {
          hint: "Set LAKEHOUSE_S3_ACCESS_KEY_ID and LAKEHOUSE_S3_SECRET_ACCESS_KEY, or check the AWS provider chain.",
          cause,
        });
      }
      renewAt = Date.now() + Math.min(lifeLeft(current), retryDelay);
    }
    return current;
  }

  return async () => {
    if (current && Date.now() < renewAt) return current;
    renewal ??= renew().finally(() => {
      renewal = undefined;
    });
    return renewal;
  };
}

export function credentialSource(settings: StorageSettings): CredentialSource {
  const { LAKEHOUSE_S3_ACCESS_KEY_ID: accessKeyId, LAKEHOUSE_S3_SECRET_ACCESS_KEY: secretAccessKey } = settings;
  if (accessKeyId && secretAccessKey) return async () => ({ accessKeyId, secretAccessKey });
  return renewing(async () => {
    const { defaultProvider } = await import("@aws-sdk/credential-provider-node");
    // A new chain each time, because a chain remembers its answer.
    return defaultProvider({ ignoreCache: true, clientConfig: { region: settings.LAKEHOUSE_S3_REGION } })();
  });
}
