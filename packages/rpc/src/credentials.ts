/** TLS for a gRPC server, with a certificate that may be renewed while it runs. */
import { experimental, ServerCredentials } from "@grpc/grpc-js";
import { type CertificateSettings, type KeyPair, openCertificate } from "@lakehouse/runtime";

export function serverCredentials(settings: CertificateSettings): ServerCredentials {
  const certificate = openCertificate(settings);
  if (!certificate) return ServerCredentials.createInsecure();
  let stopWatching: (() => void) | undefined;
  const provider: experimental.CertificateProvider = {
    addIdentityCertificateListener(listener) {
      const tell = ({ cert, key }: KeyPair) => listener({ certificate: cert, privateKey: key });
      stopWatching = certificate.watch(tell);
      // The server hears of a certificate only once this call has returned.
      process.nextTick(tell, certificate.current());
    },
    removeIdentityCertificateListener: () => stopWatching?.(),
    addCaCertificateListener() {},
    removeCaCertificateListener() {},
  };
  return experimental.createCertificateProviderServerCredentials(provider, null, false);
}
