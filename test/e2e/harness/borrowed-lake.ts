/** One lake for the test files that a worker runs in turn. `vitest.config.ts` lists them, and keeps their worker alive. */
import { createClient } from "@lakehouse/client";
import { type Lake, startLake } from "./lake.ts";

let started: Promise<Lake> | undefined;
const users = new Set<string>();

/**
 * A lake with default settings and no tables. Its `stop` drops what the file made, and leaves it running for the next.
 * Users, history and the audit trail stay, so a file that counts those starts a lake of its own.
 */
export async function borrowLake(): Promise<Lake> {
  // The lake dies with its worker, and the run removes the folder.
  started ??= startLake({ parent: process.env.LAKEHOUSE_TEST_FOLDER });
  const lake = await started;
  const { admin, url } = lake;
  // It is not spread, because on a cluster some of its fields skip the test that reads them.
  return Object.assign(Object.create(lake), {
    async user(email: string) {
      if (!users.has(email)) await admin.identity.createPrincipal({ name: email });
      users.add(email);
      const { secret: token } = await admin.identity.createToken({ principal: email });
      return { client: createClient({ url, token }), token };
    },
    async stop() {
      const project = "lake";
      for (const { name } of (await admin.projects.listSchemas({ project })).schemas)
        if (name !== "main") await admin.query(`DROP SCHEMA "${name}" CASCADE`);
      for (const { name } of (await admin.tables.listTables({ project })).tables)
        await admin.query(`DROP TABLE main."${name}"`);
    },
  });
}
