/** The keys of a deployment. */
import { randomBytes } from "node:crypto";
import { generateServiceKeys } from "@lakehouse/rpc";
import { type ServiceName, serviceNames } from "./services.ts";

/** For each service, the variables that it needs, and none that it must not hold. */
export type Keys = Record<ServiceName, Record<string, string>>;

export const randomSecret = (): string => randomBytes(32).toString("base64url");

export function generateKeys(): Keys {
  const { publicKeys, privateKeys } = generateServiceKeys(serviceNames);
  const identity = (name: ServiceName) => ({
    LAKEHOUSE_SERVICE_KEY: privateKeys[name] as string,
    LAKEHOUSE_SERVICE_PUBLIC_KEYS: publicKeys,
  });
  const LAKEHOUSE_PLAN_KEYS = randomSecret();
  return {
    catalog: {
      ...identity("catalog"),
      LAKEHOUSE_PLAN_KEYS,
      LAKEHOUSE_SECRET_KEYS: randomSecret(),
      LAKEHOUSE_BOOTSTRAP_TOKEN: `lh_${randomSecret()}`,
    },
    query: { ...identity("query"), LAKEHOUSE_PLAN_KEYS },
    ingest: identity("ingest"),
    maintenance: { ...identity("maintenance"), LAKEHOUSE_PLAN_KEYS },
    sharing: identity("sharing"),
    gateway: identity("gateway"),
  };
}

/** The same values, under the key names of the Helm chart's Secret. */
export function asSecret(keys: Keys): Record<string, string | undefined> {
  return {
    ...Object.fromEntries(serviceNames.map((name) => [`${name}-key`, keys[name].LAKEHOUSE_SERVICE_KEY])),
    "public-keys": keys.catalog.LAKEHOUSE_SERVICE_PUBLIC_KEYS,
    "plan-keys": keys.catalog.LAKEHOUSE_PLAN_KEYS,
    "secret-keys": keys.catalog.LAKEHOUSE_SECRET_KEYS,
    "admin-token": keys.catalog.LAKEHOUSE_BOOTSTRAP_TOKEN,
  };
}
