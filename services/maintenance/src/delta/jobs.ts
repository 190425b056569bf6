import type { JobKind } from "../jobs/index.ts";
import { folderOf, inTurn } from "./folder.ts";
import { publish } from "./publish.ts";
import { copiesOf, readCopies } from "./records.ts";
import { vacuum } from "./vacuum.ts";
import { wantedCopies } from "./wanted.ts";

export interface PublishRequest {
  schema: string;
  /** Empty for all of the schema's. */
  table: string;
  /** For a scheduled job, the state of the table that it should publish. `enqueueTurn` deduplicates on it. */
  turn?: string;
}

export const publishJob: JobKind<PublishRequest> = {
  name: "publish",
  async perform(run, { schema, table }) {
    const { maintenance, job, call } = run;
    const asked = { project: job.project, schema, table };
    const wanted = await wantedCopies(maintenance, asked);
    const copies = await copiesOf(maintenance.database, asked);
    const tables = [...wanted.filter(({ standing }) => standing.case), ...copies].map((each) => each.table);
    for (const name of [...new Set(tables)].sort())
      await run.tryStep(`${schema}/${name}`, () => publish(maintenance, { ...asked, table: name }, call));
  },
};

export const vacuumJob: JobKind<object> = {
  name: "vacuum",
  async perform(run) {
    const { maintenance, job, call } = run;
    for (const named of await readCopies(maintenance.database, "project = $1", [job.project])) {
      await run.tryStep(`${named.schema}/${named.table}`, () =>
        inTurn(maintenance, named, call.signal, async (copy) => ({
          filesDeleted: copy ? await vacuum(folderOf(maintenance, copy), copy) : 0,
        })),
      );
    }
  },
};
