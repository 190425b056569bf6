/** The settings of a server's process, whichever service it runs. */
import { z } from "zod";
import { otlpSettings } from "./otlp.ts";
import { port } from "./settings.ts";

const seconds = z.coerce
  .number()
  .min(0)
  .max(7 * 86_400);

export const processSettings = {
  ...otlpSettings,
  LAKEHOUSE_HOST: z.string().default("127.0.0.1").describe("The address to listen on."),
  LAKEHOUSE_MONITOR_PORT: port
    .optional()
    .describe("The port for `/healthz`, `/readyz` and `/metrics`, in plain HTTP. If unset, there is none."),
  LAKEHOUSE_STOP_DELAY_SECONDS: seconds
    .default(0)
    .describe("How long it goes on taking calls after SIGTERM, while it is not ready, so that callers leave first."),
  LAKEHOUSE_DRAIN_SECONDS: seconds
    .default(900)
    .describe("How long the calls that are running then may take to finish. In `lakehouse dev`, 10."),
};
