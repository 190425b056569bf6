/** The certificate with which a service listens. It is read again when its files change, so renewing it takes no restart. */
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createSecureContext } from "node:tls";
import { pemFile, type Settings, withRule } from "./settings.ts";

type KeyPairSettings<Name extends string> = Record<
  `LAKEHOUSE_${Name}_${"CERT" | "KEY"}_FILE`,
  ReturnType<typeof pemFile.optional>
>;

export function keyPairSettings<Name extends string>(name: Name, purpose: string): KeyPairSettings<Name> {
  const certName = `LAKEHOUSE_${name}_CERT_FILE`;
  const keyName = `LAKEHOUSE_${name}_KEY_FILE`;
  return {
    [certName]: withRule(
      pemFile.optional().describe(`A PEM certificate chain. ${purpose}`),
      ({ [certName]: cert, [keyName]: key }) => {
        if (!cert !== !key) return `${certName} and ${keyName} go together: set both or neither`;
        if (!cert || !key || ![cert, key].every((path) => pemFile.safeParse(path).success)) return undefined;
        return fit({ cert: readFileSync(cert), key: readFileSync(key) })
          ? undefined
          : `${keyName} is not the unencrypted key of the certificate in ${certName}`;
      },
    ),
    [keyName]: pemFile.optional().describe("Its private key. A secret."),
  } as KeyPairSettings<Name>;
}

export const certificateSettings = keyPairSettings("TLS", "With it, gRPC and the public ports are served over TLS.");

export type CertificateSettings = Partial<Settings<typeof certificateSettings>>;

export interface KeyPair {
  cert: Buffer;
  key: Buffer;
}

export interface Certificate {
  current(): KeyPair;
  /** Gives the function that stops watching. */
  watch(onChange: (pair: KeyPair) => void): () => void;
}

const lookEveryMs = 2000;

function fit(pair: KeyPair): boolean {
  try {
    return Boolean(createSecureContext(pair));
  } catch {
    return false;
  }
}

/** Undefined without TLS. */
export function openCertificate(settings: CertificateSettings): Certificate | undefined {
  const { LAKEHOUSE_TLS_CERT_FILE: certFile, LAKEHOUSE_TLS_KEY_FILE: keyFile } = settings;
  if (!certFile || !keyFile) return undefined;
  let pair: KeyPair = { cert: readFileSync(certFile), key: readFileSync(keyFile) };
  return {
    current: () => pair,
    watch(onChange) {
      const look = async (): Promise<void> => {
        const read = { cert: await readFile(certFile), key: await readFile(keyFile) };
        // Halfway through a renewal the certificate and the key don't match, so keep the old pair.
        if (read.cert.equals(pair.cert) || !fit(read)) return;
        pair = read;
        onChange(pair);
      };
      const timer = setInterval(() => look().catch(() => {}), lookEveryMs).unref();
      return () => clearInterval(timer);
    },
  };
}
