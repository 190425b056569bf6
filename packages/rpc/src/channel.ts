/** Connections to the replicas of one service. */
import { setTimeout as sleep } from "node:timers/promises";
import { type ChannelOptions, Client, connectivityState, credentials } from "@grpc/grpc-js";
import type { Log } from "@lakehouse/runtime/log";
import type { Implementation } from "./handlers.ts";
import type { Identity } from "./identity.ts";
import { type InProcess, inProcessPrefix, offerInProcess } from "./in-process.ts";
import { createProver } from "./proof.ts";
import { cancelled, transportFailure } from "./status.ts";
import { transportOptions } from "./wire.ts";

export interface Channel {
  /** The next replica that is connected. If none is, it waits briefly for one. */
  pick(signal: AbortSignal | undefined): Promise<Client>;
  prove: ((audience: string) => string) | undefined;
  /** Set when its service runs in this process. */
  inProcess?: InProcess;
  close(): void;
}

const options: ChannelOptions = {
  ...transportOptions,
  "grpc.service_config": JSON.stringify({
    loadBalancingConfig: [{ round_robin: {} }],
  }),
  "grpc.service_config_disable_resolution": 1,
  "grpc.dns_min_time_between_resolutions_ms": 1000,
  "grpc.initial_reconnect_backoff_ms": 50,
  "grpc.max_reconnect_backoff_ms": 500,
  "grpc.keepalive_time_ms": 5000,
  "grpc.keepalive_timeout_ms": 10_000,
  "grpc.keepalive_permit_without_calls": 1,
  "grpc.use_local_subchannel_pool": 1,
  "grpc.enable_http_proxy": 0,
  "grpc.enable_channelz": 0,
};

/** A peer that refuses gets the time of one more attempt. One that is frozen accepts, and never finishes connecting. */
const patienceMs = { refused: 750, connecting: 10_000 };

/** `address` is `host:port` or a comma-separated list of them. Calls take turns over all that they resolve to. */
export function openChannel(given: string, identity?: Identity): Channel {
  const address = given.replace(inProcessPrefix, "");
  const replicas = address
    .split(",")
    .map((each) => new Client(`dns:${each.trim()}`, credentials.createInsecure(), options));
  const inState = (state: connectivityState) =>
    replicas.filter((replica) => replica.getChannel().getConnectivityState(true) === state);
  let turn = 0;
  let closed = false;
  return {
    prove: identity && createProver(identity),
    inProcess: address === given ? undefined : { address, caller: identity?.name },
    async pick(signal) {
      const start = performance.now();
      while (!signal?.aborted) {
        if (closed) throw transportFailure(`the channel to ${address} is closed`);
        const ready = inState(connectivityState.READY);
        const replica = ready[turn++ % ready.length];
        if (replica) return replica;
        const refused = inState(connectivityState.TRANSIENT_FAILURE).length === replicas.length;
        if (performance.now() - start > patienceMs[refused ? "refused" : "connecting"]) {
          throw transportFailure(`no connection to ${address}`);
        }
        await sleep(10);
      }
      throw cancelled();
    },
    close() {
      closed = true;
      for (const replica of replicas) replica.close();
    },
  };
}

/** A channel to handlers that only its holder can call. */
export function openLocalChannel(implementations: Implementation[], log: Log): Channel {
  const address = crypto.randomUUID();
  return {
    prove: undefined,
    inProcess: { address, caller: undefined },
    pick: () => Promise.reject(new Error("A local channel has no socket.")),
    close: offerInProcess(address, implementations, log),
  };
}
