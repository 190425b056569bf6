/** What one connection has besides its portals, and its way to the lake. */
import type { RowStagingService } from "@lakehouse/proto/internal";
import type { Call, Client } from "@lakehouse/rpc";
import type { Session } from "../sessions/session.ts";
import * as backend from "./backend.ts";
import { Cursors } from "./cursors.ts";
import type { Link } from "./link.ts";
import type { Login } from "./login.ts";
import { placeholdersIn } from "./parameters.ts";
import { PreparedStatements } from "./prepared.ts";
import { type Answered, type Asked, callOf, type SqlRunner } from "./sql-runner.ts";

export interface Backends {
  runner: SqlRunner;
  staging: Client<typeof RowStagingService>;
}

/** Unless it says otherwise, it is a read with no parameters. */
type Question = Pick<Asked, "sql"> & Partial<Omit<Asked, "login" | "session" | "signal">>;

const plainRead = { command: { kind: "read" }, placeholders: placeholdersIn("", []), last: false } as const;

export class Connection {
  readonly prepared = new PreparedStatements();
  readonly cursors = new Cursors();
  readonly link: Link;
  readonly backends: Backends;
  readonly login: Login;
  readonly session: Session;
  #running: AbortController | undefined;
  #begunAt = 0;

  constructor(link: Link, backends: Backends, login: Login, session: Session) {
    this.link = link;
    this.backends = backends;
    this.login = login;
    this.session = session;
    link.over.addEventListener("abort", () => this.cancel(0));
  }

  /** The client's next message is being answered from now on. */
  begin(): void {
    this.#begunAt = performance.now();
  }

  /** Stops what it has been running for at least this long. A later statement was not meant. */
  cancel(agoMs: number): void {
    if (performance.now() - this.#begunAt >= agoMs) this.#running?.abort();
  }

  /** A signal for the next step alone, so that a late cancellation stops no later statement. */
  watch(): AbortSignal {
    this.link.over.throwIfAborted();
    this.#running = new AbortController();
    return this.#running.signal;
  }

  call(): Call {
    return callOf(this.login, this.watch());
  }

  async ask(way: keyof SqlRunner, question: Question): Promise<Answered> {
    const { login, session } = this;
    const asked = { ...plainRead, values: [], ...question, login, session, signal: this.watch() };
    const answered = await this.backends.runner[way](asked);
    this.#running = undefined;
    if (way !== "describe") this.link.write(...answered.warnings.map(backend.warning));
    return answered;
  }
}
