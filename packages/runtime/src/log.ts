import { type Logger, pino } from "pino";

export type Log = Logger;

/** JSON lines on standard error. Never log a credential, a row's value or an engine's raw message. */
export function createLog(service: string, level = "info"): Log {
  return pino(
    {
      level,
      base: { service },
      timestamp: pino.stdTimeFunctions.isoTime,
      serializers: { err: pino.stdSerializers.err },
    },
    pino.destination({ fd: 2, sync: true }),
  );
}
