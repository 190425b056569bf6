/** The Postgres wire's listener: TLS, the login, cancellation, and how it drains. */
import { hash, randomInt, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { createSecureContext, TLSSocket } from "node:tls";
import { reportFailure } from "@lakehouse/rpc";
import { type Log, openCertificate, type Served, type Settings, StartupError, serveRequest } from "@lakehouse/runtime";
import type { Driver } from "@lakehouse/statements";
import type { Leases } from "../sessions/leases.ts";
import { Session } from "../sessions/session.ts";
import { initialState } from "../sessions/state.ts";
import type { settings as shape } from "../settings.ts";
import * as backend from "./backend.ts";
import type { Backends } from "./connection.ts";
import { type Conversation, converse } from "./conversation.ts";
import { readOpening, readRequest } from "./frontend.ts";
import { Link } from "./link.ts";
import type { LogIn, Login } from "./login.ts";
import { withRowLocks } from "./row-locks.ts";
import { callOf, createSqlRunner } from "./sql-runner.ts";
import { protocolViolation, WireError } from "./wire-error.ts";

interface Client {
  link: Link;
  processId: number;
  secret: number;
  leaseId: string;
  /** Once it has logged in. */
  principal?: string;
  conversation?: Conversation;
}

interface Parts {
  driver: Driver;
  leases: Leases;
  staging: Backends["staging"];
  logIn: LogIn;
  log: Log;
}

type CancelKey = Pick<Client, "processId" | "secret">;

const digestOf = ({ processId, secret }: CancelKey): string => hash("sha256", `${processId} ${secret}`);

const loginMs = 10_000;
const maxLoginBytes = 16 * 2 ** 10;
const loopback = /^(::1$|(::ffff:)?127\.)/;

export async function startPostgresServer(
  settings: Settings<typeof shape>,
  { driver, leases, staging, logIn, log }: Parts,
): Promise<{ stop(): Promise<void> }> {
  const { LAKEHOUSE_HOST: host, LAKEHOUSE_PGWIRE_PORT: port, LAKEHOUSE_PGWIRE_CONNECTIONS: maxClients } = settings;
  const { LAKEHOUSE_PGWIRE_CERT_FILE: cert, LAKEHOUSE_PGWIRE_KEY_FILE: key } = settings;
  const certificate = openCertificate(cert ? { LAKEHOUSE_TLS_CERT_FILE: cert, LAKEHOUSE_TLS_KEY_FILE: key } : settings);
  const share = settings.LAKEHOUSE_PGWIRE_CONNECTIONS_PER_PRINCIPAL ?? Math.ceil(maxClients / 2);
  const clients = new Set<Client>();
  /** Each lasts until its connection's session has been rolled back. */
  const serving = new Set<Promise<unknown>>();
  const runner = withRowLocks(createSqlRunner(log));
  const served: Served = { protocol: "postgres", name: "ExecuteStatement", traceparent: undefined };
  const servingDriver: Driver = {
    ...driver,
    run: (request, call) => serveRequest(served, () => driver.run(request, call)),
  };

  const explain = (thrown: unknown): WireError =>
    thrown instanceof WireError ? thrown : WireError.of(reportFailure(thrown, log, "postgres", randomUUID()));

  function dismiss({ link }: Client, error: WireError): void {
    link.write(backend.failure("FATAL", error));
    link.end();
  }

  /** A connection of another gateway's is told when that next renews its leases. */
  async function cancel(key: CancelKey): Promise<void> {
    const own = clients.values().find(({ processId, secret }) => processId === key.processId && secret === key.secret);
    if (own) return own.conversation?.cancel(0);
    await leases.catalog.cancelConnection({ cancelKey: digestOf(key) }, { signal: AbortSignal.timeout(loginMs) });
  }

  /** Undefined for a request to cancel, which has a connection of its own and gets no answer. */
  async function open(link: Link, peer: string): Promise<Map<string, string> | undefined> {
    for (let secure = false; ; ) {
      const opening = readOpening((await link.read(maxLoginBytes, false)).body);
      if (opening.kind === "cancel") {
        await cancel(opening);
        return undefined;
      }
      if (opening.kind === "startup") {
        if (!secure && !loopback.test(peer)) throw tlsRequired(certificate !== undefined);
        const extensions = [...opening.parameters.keys()].filter((name) => name.startsWith("_pq_."));
        if (opening.minorVersion > 0 || extensions.length > 0) link.write(backend.protocolVersion(extensions));
        return opening.parameters;
      }
      if (opening.kind === "tls" && certificate && !secure) {
        const secureContext = createSecureContext(certificate.current());
        link.secure((socket) => new TLSSocket(socket, { isServer: true, secureContext }));
        secure = true;
      } else link.write(Buffer.from("N"));
    }
  }

  async function serve(client: Client, peer: string, loggedIn: () => void): Promise<void> {
    const { link, processId, secret } = client;
    const parameters = await open(link, peer);
    if (!parameters) return;
    if (clients.size > maxClients) throw new WireError("53300", `This gateway has its ${maxClients} connections.`);
    link.write(backend.askForPassword);
    const { type, body } = await link.read(maxLoginBytes);
    const reply = readRequest(type, body);
    if (reply.kind !== "password") throw protocolViolation("A password was asked for.");
    const login = await logIn({ token: reply.password, peer, signal: link.hangUp, processId, parameters });
    if ([...clients].filter(({ principal }) => principal === login.name).length >= share) {
      const hint = "Close some, or ask whoever runs this lake to raise LAKEHOUSE_PGWIRE_CONNECTIONS_PER_PRINCIPAL.";
      throw new WireError("53300", `"${login.name}" has its share of ${share} connections to this gateway.`, hint);
    }
    client.principal = login.name;
    const session = await openSession(login, client);
    const conversation = converse(link, { runner, staging }, login, session, explain);
    leases.hold(client.leaseId, {
      session,
      idleMs: () => link.waitingMs,
      cancel: conversation.cancel,
      end: (error) => conversation.end(WireError.of(error)),
    });
    client.conversation = conversation;
    loggedIn();
    link.write(backend.authenticated, backend.cancelKey(processId, secret));
    await conversation.hold();
  }

  async function openSession(login: Login, client: Client): Promise<Session> {
    const { project, variables } = login;
    // A hang-up doesn't cancel it, or the session would stay until its lease lapsed.
    const call = callOf(login, AbortSignal.timeout(loginMs));
    const request = { leaseId: client.leaseId, project, cancelKey: digestOf(client) };
    const { sessionId } = await leases.catalog.openConnection(request, call);
    return new Session(servingDriver, sessionId, project, initialState(variables));
  }

  function accept(socket: Socket): void {
    const client = {
      link: new Link(socket),
      processId: randomInt(1, 2 ** 31),
      secret: randomInt(2 ** 31),
      leaseId: randomUUID(),
    };
    const late = setTimeout(() => dismiss(client, new WireError("57014", "The login took too long.")), loginMs);
    clients.add(client);
    const whole = serve(client, socket.remoteAddress ?? "", () => clearTimeout(late))
      .then(() => client.link.end())
      .catch((thrown) => client.link.hangUp.aborted || dismiss(client, explain(thrown)))
      .finally(async () => {
        clearTimeout(late);
        clients.delete(client);
        await leases.release(client.leaseId, "Its connection was closed.");
        serving.delete(whole);
      });
    serving.add(whole);
  }

  const server = createServer({ noDelay: true, keepAlive: true, keepAliveInitialDelay: 30_000 }, accept);
  // There is room to tell those past the limit why, and to hear cancellations.
  server.maxConnections = 2 * maxClients + 100;
  await once(server.listen(port, host), "listening").catch((error: Error) => {
    throw new StartupError(`Can't listen for the Postgres wire on ${host}:${port}: ${error.message}`);
  });
  const stopWatching = certificate?.watch(() => {});

  return {
    async stop() {
      stopWatching?.();
      const deadline = Date.now() + (settings.LAKEHOUSE_DRAIN_SECONDS ?? 10) * 1000;
      const sweep = setInterval(() => {
        for (const client of clients) {
          if (client.conversation?.idle === false && Date.now() < deadline) continue;
          clients.delete(client);
          const error = new WireError(
            "57P01",
            "This gateway is stopping.",
            "Connect again. An open transaction was rolled back.",
          );
          if (client.conversation) client.conversation.end(error);
          else dismiss(client, error);
        }
      }, 20);
      await new Promise((resolve) => server.close(resolve));
      clearInterval(sweep);
      await Promise.all(serving);
    },
  };
}

function tlsRequired(offered: boolean): WireError {
  const hint = offered
    ? "Connect with sslmode=verify-full."
    : "Whoever runs this lake can set LAKEHOUSE_PGWIRE_CERT_FILE.";
  return new WireError("28000", "The password is a token, so from another machine the connection needs TLS.", hint);
}
