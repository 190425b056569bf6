import { SessionService } from "@lakehouse/proto/v1";
import { type Channel, createClient, type Implementation, implement } from "@lakehouse/rpc";
import type { Driver } from "@lakehouse/statements";

export function sessionHandlers(catalog: Channel, driver: Driver): Implementation {
  const sessions = createClient(SessionService, catalog);
  return implement(SessionService, {
    createSession: sessions.createSession,
    getSession: sessions.getSession,
    listSessions: sessions.listSessions,
    async deleteSession(request, call) {
      await sessions.deleteSession(request, call);
      // This frees its locks before the answer. If it fails, catalog has a gateway do it a moment later.
      await driver.rollBack(request.id.toLowerCase()).catch(() => {});
    },
  });
}
