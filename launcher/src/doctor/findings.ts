/** What a check finds, and the remedies for faults that any connection can have. */
import { setTimeout as sleep } from "node:timers/promises";
import { withoutSecrets } from "@lakehouse/runtime";

export interface Finding {
  check: string;
  status: "ok" | "fault" | "skipped";
  detail: string;
  remedy?: string;
}

/** A fault whose remedy is known. */
export class Fault extends Error {
  override readonly name = "Fault";
  readonly remedy: string;

  constructor(problem: string, remedy: string) {
    super(problem);
    this.remedy = remedy;
  }
}

export interface Examination {
  check: string;
  /** The variable that says where the part is. */
  variable: string;
  /** The remedy for an untrusted certificate: how to trust a private authority. */
  trust: string;
  /** Remedies for this check, each with a pattern for the error. They are tried before the common ones. */
  remedies?: [RegExp, string][];
  /** Resolves with a description of what works, or throws. */
  run(): Promise<string>;
}

const patienceMs = 20_000;

export async function examine({ check, variable, trust, remedies = [], run }: Examination): Promise<Finding> {
  try {
    const late = sleep(patienceMs, undefined, { ref: false }).then(() => Promise.reject(new Error("It timed out.")));
    return { check, status: "ok", detail: await Promise.race([run(), late]) };
  } catch (error) {
    const chain = causesOf(error);
    const said = chain.map(({ message, code }) => `${code ?? ""} ${message}`).join("\n");
    const known: [RegExp, string][] = [
      ...remedies,
      [/ENOTFOUND|EAI_AGAIN|resolve host/i, `Check the host's name in ${variable}.`],
      [/ALTNAME|does not match host/i, `Use a host in ${variable} that the server's certificate names.`],
      [/CERT_HAS_EXPIRED/, "Renew the server's certificate."],
      [/certificate/i, trust],
      [/EPROTO|wrong version number/, `The server doesn't speak TLS on this port. Check ${variable}.`],
      [/ECONNREFUSED|connection refused/i, `Start the server, or correct its host and port in ${variable}.`],
      [/time(d )?out|UNREACH/i, `Check ${variable}, and that no firewall or network policy is in the way.`],
    ];
    const remedy =
      error instanceof Fault
        ? error.remedy
        : (known.find(([pattern]) => pattern.test(said))?.[1] ?? chain[0]?.hint ?? `Check ${variable}.`);
    const detail = [...new Set([chain[0], chain.at(-1)].map((each) => each?.message))].filter(Boolean).join(" ");
    return { check, status: "fault", detail: withoutSecrets(detail).replace(/\s+/g, " ").slice(0, 500), remedy };
  }
}

function causesOf(error: unknown): (Error & { code?: string; hint?: string })[] {
  if (!(error instanceof Error)) return [];
  return [error, ...causesOf(error instanceof AggregateError ? error.errors[0] : error.cause)];
}
