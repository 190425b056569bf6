/** What a client and the gateway say to each other, from the end of the login until one of them leaves. */
import * as backend from "./backend.ts";
import { type Request, readRequest } from "./frontend.ts";
import type { Link } from "./link.ts";
import type { Login } from "./login.ts";
import { Session } from "./session.ts";
import type { SqlRunner } from "./sql-runner.ts";
import { Statements } from "./statements.ts";
import { changesToReport, type Variables } from "./variables.ts";
import { isFatal, protocolViolation, type WireError } from "./wire-error.ts";

export interface Conversation {
  /** Resolves when the client takes its leave, and fails when the connection can't go on. */
  hold(): Promise<void>;
  cancel(): void;
  /** It is waiting for the client, and owes it nothing. */
  readonly idle: boolean;
}

const maxMessageBytes = 16 * 2 ** 20;

/** How an Execute message of this portal begins. */
function executionOf(portal: string): Buffer {
  const name = Buffer.from(`${portal}\0`);
  return Buffer.concat([Buffer.from("E"), backend.int32(name.length + 8), name]);
}

export function converse(
  link: Link,
  runner: SqlRunner,
  login: Login,
  explain: (thrown: unknown) => WireError,
): Conversation {
  const session = new Session(login.variables);
  const statements = new Statements(link, runner, login, session);
  let reported: Variables = {};
  let idle = false;
  /** Postgres would undo the writes before a failure in the same batch. */
  let writesBefore = 0;

  function sayReady(): void {
    if (session.status === "I") statements.closePortals();
    for (const change of changesToReport(reported, session.variables)) link.write(backend.settingReport(...change));
    link.write(backend.ready(session.status));
    [reported, writesBefore, idle] = [session.variables, session.writes, true];
  }

  async function answer(request: Request): Promise<void> {
    switch (request.kind) {
      case "query":
        return statements.query(request.sql);
      case "parse":
        statements.prepare(request.name, request.sql, request.typeOids);
        return link.write(backend.parsed);
      case "bind":
        statements.bind(request);
        return link.write(backend.bound);
      case "describe":
        if (!request.isPortal) return statements.describeStatement(request.name);
        return statements.describePortal(request.name, link.holds(executionOf(request.name)));
      case "execute":
        return statements.execute(request.portal, request.maxRows);
      case "close":
        statements.close(request.isPortal, request.name);
        return link.write(backend.closed);
      case "flush":
        return link.flush();
      case "password":
        throw protocolViolation("No password was asked for.");
    }
  }

  async function hold(): Promise<void> {
    sayReady();
    // After a failure, the rest of a batch is dropped.
    for (let dropping = false; ; await link.pace()) {
      const { type, body } = await link.read(maxMessageBytes);
      idle = false;
      if (type === "X") return;
      try {
        if (!dropping) await answer(readRequest(type, body));
      } catch (thrown) {
        const error = explain(thrown);
        if (isFatal(error)) throw error;
        if (session.writes > writesBefore) error.detail = "The writes before this statement have committed, and stay.";
        link.write(backend.failure("ERROR", error));
        session.failed();
        dropping = type !== "Q";
      }
      dropping &&= type !== "S";
      if (!dropping && (type === "S" || type === "Q")) sayReady();
    }
  }

  return {
    hold: () => hold().finally(() => statements.closePortals()),
    cancel: () => statements.cancel(),
    get idle() {
      return idle;
    },
  };
}
