/**
 * Holds this gateway's sessions under leases from catalog. One call each second renews them all, so no statement on the
 * wire waits for one. Its answer says which have ended, and hands over the branches that other gateways left behind.
 */
import { serialize } from "node:v8";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { type SessionLeaseSchema, SessionLeaseService } from "@lakehouse/proto/internal";
import { TransactionState } from "@lakehouse/proto/v1";
import { type Channel, type Client, createClient } from "@lakehouse/rpc";
import { type Log, persist, repeat } from "@lakehouse/runtime";
import { hasReason, LakehouseError } from "@lakehouse/runtime/errors";
import type { Driver } from "@lakehouse/statements";
import type { Session } from "./session.ts";

export interface Holder {
  session: Session;
  /** How long it has been waiting for its client, if it is. */
  idleMs?(): number | undefined;
  /** Its client has asked another gateway, this long ago, to cancel what it was running then. */
  cancel?(agoMs: number): void;
  /** The session has ended. Its holder must stop what it runs, and then release it. */
  end(error: LakehouseError): void;
}

export interface Leases {
  catalog: Client<typeof SessionLeaseService>;
  /** Renews a lease that catalog has given, until it is released. */
  hold(leaseId: string, holder: Holder): void;
  /** With an `ending` the session ends, and its branch is dropped. It never fails: the lease then lapses. */
  release(leaseId: string, ending?: string): Promise<void>;
  stop(): Promise<void>;
}

const renewEveryMs = 1000;
const patienceMs = 4000;

export function sessionEnded(ending: string): LakehouseError {
  return new LakehouseError("SESSION_ENDED", `The session has ended. ${ending}`, {
    hint: "Its open transaction was rolled back, and its temporary tables are gone. Go on in a new session.",
  });
}

/** For calls that can be repeated. It rides out a replica of catalog that is being replaced. */
export function patiently<T>(work: () => Promise<T>): Promise<T> {
  return persist(patienceMs, (error) => hasReason(error, "UNAVAILABLE"), work);
}

function reportOf(id: string, { session, idleMs }: Holder): MessageInitShape<typeof SessionLeaseSchema> {
  const { transaction } = session.state;
  const open = transaction?.failed ? TransactionState.FAILED : TransactionState.OPEN;
  return {
    id,
    transaction: transaction ? open : TransactionState.NONE,
    holdsLocks: transaction?.wrote,
    idleMs: idleMs?.(),
    receivesRows: session.isReceivingRows,
  };
}

export function startLeases(channel: Channel, driver: Driver, log: Log): Leases {
  const catalog = createClient(SessionLeaseService, channel);
  const held = new Map<string, Holder>();
  let steadySince: number | undefined;

  /** If it fails, catalog hands the session out again. */
  async function dropAbandoned(leaseId: string, sessionId: string): Promise<void> {
    await driver.rollBack(sessionId);
    await catalog.releaseSession({ lease: { id: leaseId } });
  }

  async function renew(): Promise<void> {
    const leases = [...held].map(([id, holder]) => reportOf(id, holder));
    const since = steadySince ?? performance.now();
    const steadyMs = Math.round(Math.min(performance.now() - since, 60_000));
    steadySince = undefined;
    const sentAt = performance.now();
    const answer = await catalog.renewLeases({ leases, steadyMs }, { signal: AbortSignal.timeout(patienceMs) });
    steadySince = since;
    for (const [id, ending] of Object.entries(answer.endings)) held.get(id)?.end(sessionEnded(ending));
    // The ages were taken at some time during the call. In doubt, a statement is spared.
    const tookMs = performance.now() - sentAt;
    for (const [id, agoMs] of Object.entries(answer.cancels)) held.get(id)?.cancel?.(agoMs + tookMs);
    for (const [id, sessionId] of Object.entries(answer.abandoned)) dropAbandoned(id, sessionId).catch(() => {});
  }

  return {
    catalog,
    hold: (leaseId, holder) => void held.set(leaseId, holder),
    async release(leaseId, ending) {
      const holder = held.get(leaseId);
      if (!holder) return;
      const { session } = holder;
      if (ending) await session.dropBranch().catch(() => {});
      held.delete(leaseId);
      const state = ending ? undefined : serialize(session.state);
      const request = {
        lease: reportOf(leaseId, { ...holder, idleMs: undefined }),
        state,
        hasBranch: session.hasBranch,
        ending,
      };
      await patiently(() => catalog.releaseSession(request, { signal: AbortSignal.timeout(patienceMs) })).catch(
        () => {},
      );
    },
    stop: repeat("renew the leases on sessions", renewEveryMs, log, renew),
  };
}
