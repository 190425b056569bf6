/** What a client and the gateway say to each other, from the end of the login until one of them leaves. */
import type { Session } from "../sessions/session.ts";
import { changesToReport, type Variables } from "../sessions/variables.ts";
import * as backend from "./backend.ts";
import { type Backends, Connection } from "./connection.ts";
import { type Request, readRequest } from "./frontend.ts";
import type { Link } from "./link.ts";
import type { Login } from "./login.ts";
import { Statements } from "./statements.ts";
import { isFatal, protocolViolation, type WireError } from "./wire-error.ts";

export interface Conversation {
  /** Resolves when the client takes its leave, and fails when the connection can't go on. */
  hold(): Promise<void>;
  cancel(agoMs: number): void;
  /** Makes `hold` fail. A COMMIT that is under way is first answered, so that the client knows whether it landed. */
  end(error: WireError): void;
  /** It is waiting for the client, owes it nothing, and has no transaction open. */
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
  backends: Backends,
  login: Login,
  session: Session,
  explain: (thrown: unknown) => WireError,
): Conversation {
  const connection = new Connection(link, backends, login, session);
  const statements = new Statements(connection);
  let reported: Variables = {};
  let idle = false;
  let ending: WireError | undefined;

  function sayReady(): void {
    const { transaction, variables } = session.state;
    if (!transaction) statements.closePortals();
    for (const change of changesToReport(reported, variables)) link.write(backend.settingReport(...change));
    link.write(backend.ready(!transaction ? "I" : transaction.failed ? "E" : "T"));
    reported = variables;
    idle = !transaction;
  }

  async function answer(request: Request): Promise<void> {
    switch (request.kind) {
      case "query":
        await statements.query(request.sql);
        return statements.endBatch();
      case "sync":
        return statements.endBatch();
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
      // The rest of a COPY that has failed.
      if ("dcf".includes(type)) continue;
      idle = false;
      connection.begin();
      if (type === "X") return;
      try {
        if (!dropping) await answer(readRequest(type, body));
      } catch (thrown) {
        const error = explain(thrown);
        if (ending && error.reason === "CANCELLED") throw ending;
        if (isFatal(error) || thrown === ending) throw error;
        await session.fail();
        link.write(backend.failure("ERROR", error));
        dropping = type !== "Q";
      }
      dropping &&= type !== "S";
      if (!dropping && (type === "S" || type === "Q")) sayReady();
    }
  }

  return {
    hold: () => hold().finally(() => statements.closeAll()),
    cancel: (agoMs) => connection.cancel(agoMs),
    end(error) {
      ending ??= error;
      link.interrupt(ending);
    },
    get idle() {
      return idle;
    },
  };
}
