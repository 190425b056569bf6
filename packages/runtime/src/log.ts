import { type Logger, pino } from "pino";
import { currentTraceId } from "./trace.ts";

export type Log = Logger;

/** JSON lines on standard error. Never log a credential, a row's value or an engine's raw message. */
export function createLog(service: string, level = "info"): Log {
  return pino(
    {
      level,
      base: { service },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      mixin: () => ({ traceId: currentTraceId() }),
      serializers: { err: describeError },
    },
    pino.destination({ fd: 2, sync: true }),
  );
}

/** Logs only these fields, because libraries attach rows, requests and URLs with passwords to their errors. */
export function describeError(error: unknown, depth = 0): object | undefined {
  if (error === undefined || depth > 4) return undefined;
  if (!(error instanceof Error)) return { message: typeof error === "string" ? withoutSecrets(error) : typeof error };
  const { name, message, stack, cause, code, reason } = error as Error & { code?: unknown; reason?: unknown };
  return {
    type: name,
    code: [reason, code].find((each) => typeof each === "string"),
    message: withoutSecrets(mayQuoteRows(error) ? message.replace(/["'\n].*/s, "…") : message),
    stack: stack?.match(/^ {4}at .*/gm)?.join("\n"),
    cause: describeError(error instanceof AggregateError ? error.errors[0] : cause, depth + 1),
  };
}

/** DuckDB, JSON's parser, Postgres on bad data and our own refusals all quote the value that they stumbled on. */
function mayQuoteRows({ name, code }: Error & { code?: unknown }): boolean {
  return name === "EngineError" || name === "SyntaxError" || /^(INVALID_ARGUMENT|2[23]\w{3})$/.test(String(code));
}

export function withoutSecrets(text: string): string {
  return text
    .replace(/(?<=:\/\/)[^\s/]+@/g, "…@")
    .replace(/\b(password|X-Amz-(?:Signature|Credential|Security-Token))=[^\s&]+/gi, "$1=…")
    .replace(/\blh_[\w-]{20,}/g, "lh_…");
}
