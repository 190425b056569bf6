/** Sessions over REST and gRPC. Catalog keeps their state, and any gateway claims it for one statement at a time. */
import { randomUUID } from "node:crypto";
import { deserialize } from "node:v8";
import type { Call } from "@lakehouse/rpc";
import { persist } from "@lakehouse/runtime";
import { hasReason, LakehouseError } from "@lakehouse/runtime/errors";
import type { Driver, StatementResult } from "@lakehouse/statements";
import { type ApiRequest, afterTheEnd, runInSession } from "./api-statement.ts";
import { type Leases, patiently, sessionEnded } from "./leases.ts";
import { Session } from "./session.ts";
import { initialState } from "./state.ts";
import { initialVariables } from "./variables.ts";

/** With no session's id, the statement commits by itself. */
export type RunStatement = (sessionId: string, request: ApiRequest, call: Call) => Promise<StatementResult>;

/** A client that has hung up on a statement sends its next, often a ROLLBACK, while that one is still being cancelled. */
const busyForMs = 1000;

export function createStatementRunner(driver: Driver, leases: Leases): RunStatement {
  async function runClaimed(sessionId: string, request: ApiRequest, call: Call): Promise<StatementResult> {
    const leaseId = randomUUID();
    // A claim that is cancelled halfway would hold the session until its lease lapsed.
    const ask = () => leases.catalog.claimSession({ leaseId, sessionId }, { ...call, signal: undefined });
    const claim = await persist(
      busyForMs,
      (error) => hasReason(error, "SESSION_BUSY"),
      () => patiently(ask),
    );
    const state = claim.state.length > 0 ? deserialize(claim.state) : initialState(initialVariables);
    const session = new Session(driver, sessionId, claim.project, state);
    if (claim.ending) return afterTheEnd(driver, session, request, call, sessionEnded(claim.ending));

    const ended = new AbortController();
    leases.hold(leaseId, { session, end: (error) => ended.abort(error) });
    let ending: string | undefined;
    try {
      const signal = AbortSignal.any([call.signal, ended.signal]);
      return await runInSession(session, claim.defaultSchema, request, { ...call, signal });
    } catch (error) {
      if (hasReason(error, "SESSION_ENDED")) ending = error.message;
      else await session.fail();
      throw hasReason(error, "CANCELLED") && ended.signal.reason instanceof LakehouseError
        ? ended.signal.reason
        : error;
    } finally {
      await leases.release(leaseId, ending);
    }
  }

  return (sessionId, request, call) =>
    sessionId ? runClaimed(sessionId.toLowerCase(), request, call) : driver.run(request, call);
}
