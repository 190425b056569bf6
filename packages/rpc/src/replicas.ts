/**
 * The replicas behind one `host:port`. A name is looked up every second, so a new replica gets calls at once.
 * grpc-js's round robin can't do this job: it finds new replicas only when a connection drops, and can't call a given one.
 */
import { lookup } from "node:dns/promises";
import { isIP, isIPv6 } from "node:net";
import { type Client, connectivityState } from "@grpc/grpc-js";

export type LookUp = (host: string) => Promise<string[]>;

export interface Replicas {
  /** Undefined until the name has first been looked up. */
  list(): Client[] | undefined;
  close(): void;
}

const lookEveryMs = 1000;

const inDns: LookUp = async (host) => (await lookup(host, { all: true })).map(({ address }) => address);

/** `connect` is given a replica's own `ip:port`. */
export function followReplicas(address: string, connect: (target: string) => Client, lookUp = inDns): Replicas {
  const [, host = "", port] = /^\[?(.*?)\]?:(\d+)$/.exec(address) ?? [];
  const clients = new Map<string, Client>();
  let list: Client[] | undefined;
  let leaving: Client[] = [];
  let timer: NodeJS.Timeout | undefined;
  let closed = false;

  function keepOnly(ips: string[]): void {
    // Close a removed replica's client one round late, since a call may have just picked it. Running calls finish.
    for (const client of leaving) client.close();
    const gone = [...clients].filter(([ip]) => !ips.includes(ip));
    leaving = gone.map(([, client]) => client);
    for (const [ip] of gone) clients.delete(ip);
    for (const ip of ips) if (!clients.has(ip)) clients.set(ip, connect(`${isIPv6(ip) ? `[${ip}]` : ip}:${port}`));
    list = [...clients.values()];
    for (const client of list) stateOf(client);
  }

  async function look(): Promise<void> {
    const found = await lookUp(host).catch(() => []);
    if (closed) return;
    // If DNS is down or lists no ready replica, keep those that still answer: they can at least say what is wrong.
    const answering = [...clients].filter(([, client]) => stateOf(client) !== connectivityState.TRANSIENT_FAILURE);
    keepOnly(found.length > 0 ? found : answering.map(([ip]) => ip));
    timer = setTimeout(look, lookEveryMs).unref();
  }

  if (isIP(host)) keepOnly([host]);
  else void look();
  return {
    list: () => list,
    close() {
      closed = true;
      clearTimeout(timer);
      for (const client of [...leaving, ...clients.values()]) client.close();
    },
  };
}

/** As a side effect, an idle client starts to connect. */
export const stateOf = (client: Client): connectivityState => client.getChannel().getConnectivityState(true);
