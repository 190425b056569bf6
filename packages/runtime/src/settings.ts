/** Settings are environment variables. A package declares its own as a zod shape, keyed by variable name. */
import { z } from "zod";
import { parseBytes } from "./bytes.ts";

export type Environment = Record<string, string | undefined>;
export type Settings<Shape extends z.ZodRawShape> = z.infer<z.ZodObject<Shape>>;

/** A mistake in how the program was started. Its message is all that the operator needs to see. */
export class StartupError extends Error {
  override readonly name = "StartupError";
}

/** Reads `shape` from the environment, naming every mistake at once. An empty variable counts as unset. */
export function readSettings<Shape extends z.ZodRawShape>(shape: Shape, environment: Environment): Settings<Shape> {
  const given = Object.fromEntries(Object.entries(environment).filter(([, value]) => value));
  const result = z.object(shape).safeParse(given);
  if (result.success) return result.data;
  const mistakes = result.error.issues.map(({ path: [name], message }) =>
    String(name) in given ? `${String(name)}: ${message}` : `${String(name)} is not set`,
  );
  throw new StartupError(`The settings have mistakes:\n  ${mistakes.join("\n  ")}`);
}

/** A size such as `2GB` or `128 MiB`, as bytes. */
export const byteSize = z.string().transform((text, context) => {
  const bytes = parseBytes(text);
  if (bytes) return bytes;
  context.addIssue("expected a size such as 512MB or 2GiB");
  return z.NEVER;
});

export const count = z.coerce.number().int().positive();
export const port = z.coerce.number().int().min(0).max(65535);
export const postgresUrl = z.url({
  protocol: /^postgres(ql)?$/,
  error: "expected postgres://user:password@host/database",
});

export const logSettings = {
  LAKEHOUSE_LOG_LEVEL: z
    .enum(["debug", "info", "warn", "error", "silent"])
    .default("info")
    .describe("The least level that is logged."),
};

export const publicUrlSettings = {
  LAKEHOUSE_PUBLIC_URL: z
    .url({ protocol: /^https?$/, error: "expected a URL such as https://lake.example.com" })
    .transform((url) => new URL(url).origin)
    .prefault("http://127.0.0.1:7300")
    .describe("Where browsers reach the gateway. The issuer must allow the redirect to its `/auth/callback`."),
};

export const addressOf = (service: string) =>
  z.string().describe(`Where ${service} listens: \`host:port\`, or several with commas between them.`);
