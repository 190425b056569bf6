/** One connection to NATS, with the stream in place. It uses nothing that nats-server 2.9 lacks. */
import { currentTraceparent } from "@lakehouse/runtime";
import type { JetStreamClient, JetStreamManager } from "@nats-io/jetstream";
import type { MsgHdrs, NatsConnection } from "@nats-io/transport-node";
import { contentType } from "./event.ts";

export const stream = "LAKEHOUSE";

const timeout = 3000;
const hourInNanoseconds = 3600e9;

export interface Link {
  connection: NatsConnection;
  client: JetStreamClient;
  manager: JetStreamManager;
  headers(): MsgHdrs;
}

/** The client takes credentials as options, not from a URL. A user without a password is a token. */
function credentialsOf(url: URL) {
  const user = decodeURIComponent(url.username);
  const pass = decodeURIComponent(url.password);
  return pass ? { user, pass } : { token: user || undefined };
}

/** A link never reconnects. A restarted server may have lost the stream, so the caller opens a new link instead. */
export async function openLink(url: URL, caFile: string | undefined): Promise<Link> {
  const [nats, jetstream] = await Promise.all([import("@nats-io/transport-node"), import("@nats-io/jetstream")]);
  // Without `host`, a server that is named by its IP address would have to prove that it is `localhost`.
  const tls = { caFile, host: url.hostname.replace(/^\[|\]$/g, "") };
  const connection = await nats.connect({
    servers: url.host,
    ...credentialsOf(url),
    ...((url.protocol === "tls:" || caFile) && { tls }),
    timeout,
    reconnect: false,
    pingInterval: 10_000,
  });
  try {
    const manager = await jetstream.jetstreamManager(connection, { timeout });
    // A stream that exists keeps the limits and replicas that its operator gave it.
    await manager.streams.info(stream).catch((error) => {
      if (error.code !== jetstream.JetStreamApiCodes.StreamNotFound) throw error;
      const limits = { max_age: 7 * 24 * hourInNanoseconds, duplicate_window: hourInNanoseconds };
      return manager.streams.add({ name: stream, subjects: ["lakehouse.>"], ...limits });
    });
    const headers = () => {
      const fields = nats.headers();
      fields.set("Content-Type", contentType);
      const traceparent = currentTraceparent();
      if (traceparent) fields.set("traceparent", traceparent);
      return fields;
    };
    return { connection, client: jetstream.jetstream(connection, { timeout }), manager, headers };
  } catch (error) {
    await connection.close();
    throw error;
  }
}
