/** Connections to the replicas of one service. */

import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { checkServerIdentity } from "node:tls";
import { type ChannelOptions, Client, connectivityState, credentials } from "@grpc/grpc-js";
import { type Check, type Log, pemFile } from "@lakehouse/runtime";
import type { Implementation } from "./handlers.ts";
import type { Identity } from "./identity.ts";
import { type InProcess, inProcessPrefix, offerInProcess } from "./in-process.ts";
import { createProver } from "./proof.ts";
import { followReplicas, type LookUp, stateOf } from "./replicas.ts";
import { cancelled, transportFailure } from "./status.ts";
import { asIs, transportOptions } from "./wire.ts";

export const callerSettings = {
  LAKEHOUSE_TLS_CA_FILE: pemFile
    .optional()
    .describe("With it, the other services are called over TLS, and these authorities must vouch for their addresses."),
};

export interface ChannelSettings {
  LAKEHOUSE_TLS_CA_FILE?: string;
  /** In place of DNS. */
  lookUp?: LookUp;
}

export interface Channel {
  /** Whether every replica has refused the latest attempt to connect. */
  isDown(): boolean;
  /** The next replica that is connected. If none is, it waits briefly for one. */
  pick(signal: AbortSignal | undefined): Promise<Client>;
  prove: ((audience: string) => string) | undefined;
  /** Set when its service runs in this process. */
  inProcess?: InProcess;
  close(): void;
}

const options: ChannelOptions = {
  ...transportOptions,
  "grpc.service_config_disable_resolution": 1,
  "grpc.initial_reconnect_backoff_ms": 50,
  "grpc.max_reconnect_backoff_ms": 500,
  "grpc.keepalive_time_ms": 5000,
  "grpc.keepalive_timeout_ms": 10_000,
  "grpc.keepalive_permit_without_calls": 1,
  "grpc.use_local_subchannel_pool": 1,
  "grpc.enable_http_proxy": 0,
  "grpc.enable_channelz": 0,
};

/** How long to wait for a connection: one more retry if peers refuse, and longer if one may be frozen. */
const patienceMs = { refused: 750, connecting: 10_000 };

/** A replica is reached by its IP address, and must prove that it is the host in `address`. */
function connect(target: string, address: string, { LAKEHOUSE_TLS_CA_FILE: caFile }: ChannelSettings): Client {
  if (!caFile) return new Client(`dns:${target}`, credentials.createInsecure(), options);
  const host = address.replace(/^\[|\]?:\d+$/g, "");
  const secure = credentials.createSsl(readFileSync(caFile), null, null, {
    checkServerIdentity: (_, certificate) => checkServerIdentity(host, certificate),
  });
  // TLS allows no IP address as the name that a client asks for.
  const asked = isIP(host) ? "lakehouse" : host;
  return new Client(`dns:${target}`, secure, { ...options, "grpc.ssl_target_name_override": asked });
}

/** grpc-js reports why it can't connect only in a failed call, so this makes one. */
function whyNot(replica: Client): Promise<string> {
  return new Promise((resolve) => {
    const soon = { deadline: Date.now() + 100 };
    replica.makeUnaryRequest("/grpc.health.v1.Health/Check", asIs, asIs, Buffer.alloc(0), soon, (error) =>
      resolve(error?.details ?? "it has only just answered"),
    );
  });
}

/** `given` is `host:port` or a comma-separated list of them. Calls go round-robin over all their addresses. */
export function openChannel(given: string, identity?: Identity, settings: ChannelSettings = {}): Channel {
  const address = given.replace(inProcessPrefix, "");
  const names = (address === given ? address.split(",") : []).map((each) =>
    followReplicas(each.trim(), (target) => connect(target, each.trim(), settings), settings.lookUp),
  );
  const isDown = (): boolean =>
    address === given &&
    names.every(({ list }) => list()?.every((replica) => stateOf(replica) === connectivityState.TRANSIENT_FAILURE));
  let turn = 0;
  let closed = false;
  return {
    prove: identity && createProver(identity),
    inProcess: address === given ? undefined : { address, caller: identity?.name },
    isDown,
    async pick(signal) {
      const start = performance.now();
      while (!signal?.aborted) {
        if (closed) throw transportFailure(`the channel to ${address} is closed`);
        const ready = names
          .flatMap(({ list }) => list() ?? [])
          .filter((each) => stateOf(each) === connectivityState.READY);
        const replica = ready[turn++ % ready.length];
        if (replica) return replica;
        if (performance.now() - start > patienceMs[isDown() ? "refused" : "connecting"]) {
          const [first] = names.flatMap(({ list }) => list() ?? []);
          throw transportFailure(`no connection to ${address}: ${first ? await whyNot(first) : "the name is unknown"}`);
        }
        await sleep(10);
      }
      throw cancelled();
    },
    close() {
      closed = true;
      for (const name of names) name.close();
    },
  };
}

/** A channel to handlers that only its holder can call. */
export function openLocalChannel(implementations: Implementation[], log: Log): Channel {
  const address = crypto.randomUUID();
  return {
    prove: undefined,
    isDown: () => false,
    inProcess: { address, caller: undefined },
    pick: () => Promise.reject(new Error("A local channel has no socket.")),
    close: offerInProcess(address, implementations, log),
  };
}

/** A health check that the channel can connect, for a service's `needs` and `uses`. */
export function reach(channel: Channel): Check {
  return () => channel.inProcess ?? channel.pick(undefined);
}
