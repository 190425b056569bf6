/**
 * A TCP relay between DuckDB and Postgres. When a commit fails, DuckLake deletes the files that it wrote, even if
 * Postgres did commit and only the reply was lost. So if the connection breaks during a commit, the relay kills this
 * process before DuckDB can notice. It runs in the engine's own process so that neither can outlast the other.
 */
import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";

export interface Relay {
  open(target: { host: string; port: number }): Promise<number>;
  dieOnBreak(commit: () => Promise<void>): Promise<void>;
}

export function createRelay(): Relay {
  let committing = false;
  return {
    async open(target) {
      const server = createServer({ noDelay: true }, (duckdb) => {
        const postgres = connect({ ...target, noDelay: true, keepAlive: true, keepAliveInitialDelay: 10_000 });
        const broken = (): void => {
          if (committing && !duckdb.readableEnded && !duckdb.destroyed) process.kill(process.pid, "SIGKILL");
          duckdb.destroySoon();
        };
        postgres.on("end", broken).on("error", broken).pipe(duckdb, { end: false });
        duckdb.on("error", () => postgres.destroy()).pipe(postgres);
      });
      await once(server.listen(0, "127.0.0.1"), "listening");
      return (server.address() as AddressInfo).port;
    },
    async dieOnBreak(commit) {
      committing = true;
      try {
        await commit();
      } finally {
        committing = false;
      }
    },
  };
}
