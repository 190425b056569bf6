import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { type PublishingOrder, PublishingService, type WantedCopy } from "@lakehouse/proto/internal";
import { DeltaCopyState, type DeltaService } from "@lakehouse/proto/v1";
import { createClient, type Handlers, pageByKey } from "@lakehouse/rpc";
import { enqueue, type Failure, jobMessage } from "../jobs/index.ts";
import type { Maintenance } from "../maintenance.ts";
import { publishJob } from "./jobs.ts";
import { copiesOf, isCurrent } from "./records.ts";
import { nameOf, wantedCopies } from "./wanted.ts";

const dotted = ({ schema, table }: { schema: string; table: string }): string => `${schema}.${table}`;

export function deltaHandlers(maintenance: Maintenance): Handlers<typeof DeltaService> {
  const { database } = maintenance;
  const publishing = createClient(PublishingService, maintenance.catalog);

  async function start({ order }: { order?: PublishingOrder }) {
    const { project, target, schema, table, requesterId: id, requester: name } = order as PublishingOrder;
    const asked = { project: project?.name ?? "", table: { target, schema, table }, requester: { id, name } };
    return { job: jobMessage(await enqueue(database, publishJob, { ...asked, request: { schema, table } })) };
  }

  return {
    publishDelta: ({ project, schema, table, copy, ifVersion }, call) =>
      publishing.setPublication({ project, publication: { schema, table, copy }, ifVersion }, call).then(start),

    unpublishDelta: ({ project, schema, table, ifVersion }, call) =>
      publishing.removePublication({ project, publication: { schema, table }, ifVersion }, call).then(start),

    async listPublications(request, call) {
      const { publications } = await publishing.listOwnPublications({ project: request.project }, call);
      const { items, nextPageToken } = pageByKey(request, publications, dotted);
      return { publications: items, nextPageToken };
    },

    async listDeltaCopies(request, call) {
      const { project, publications } = await publishing.listOwnPublications({ project: request.project }, call);
      const schemas = new Set(publications.map(({ schema }) => schema));
      const wanted = await wantedCopies(maintenance, { project, schema: "", table: "" });
      const visible = wanted.filter(({ schema, standing }) => standing.case && schemas.has(schema));
      const { items, nextPageToken } = pageByKey(request, visible, dotted);
      return { copies: await Array.fromAsync(items, (each) => copyMessage(maintenance, each)), nextPageToken };
    },
  };
}

async function copyMessage({ database }: Maintenance, wanted: WantedCopy) {
  const { schema, table, standing } = wanted;
  const named = { schema, table, copy: wanted.copy };
  if (standing.case !== "content") return { ...named, state: DeltaCopyState.WITHHELD, error: standing.value };
  const [copy] = await copiesOf(database, nameOf(wanted));
  const [last] = await database.query<{ error: Failure | null }>(
    `SELECT error FROM maintenance.jobs WHERE project = $1 AND target = $2 AND kind = $3 AND due_at IS NULL
     ORDER BY position DESC LIMIT 1`,
    [wanted.project?.name, wanted.target, publishJob.name],
  );
  const current = isCurrent(copy, standing.value);
  const error = (!current && last?.error) || undefined;
  return {
    ...named,
    error,
    state: current ? DeltaCopyState.CURRENT : error ? DeltaCopyState.FAILED : DeltaCopyState.BEHIND,
    ...(copy?.published_at && {
      deltaVersion: BigInt(copy.version),
      snapshotId: BigInt(copy.snapshot_id),
      publishTime: timestampFromDate(copy.published_at),
    }),
  };
}
