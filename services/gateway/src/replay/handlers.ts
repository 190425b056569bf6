/** A replay is two ordinary statements for each recorded read, so it meets today's grants and policies, and is audited. */
import type { Value } from "@bufbuild/protobuf/wkt";
import { type FoundRead, ReplayingService } from "@lakehouse/proto/internal";
import { type ProvenanceService, ReplayCause } from "@lakehouse/proto/v1";
import { type Call, type Channel, createClient, type Handlers } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { tokenize } from "@lakehouse/sql";
import type { Driver } from "@lakehouse/statements";
import { type Judgement, judge, notRun, type Run } from "./judge.ts";

export function provenanceHandlers(catalog: Channel, driver: Driver): Handlers<typeof ProvenanceService> {
  const { findReads } = createClient(ReplayingService, catalog);
  return {
    async getProvenance({ id }, call) {
      const { reads, truncated } = await findReads({ id }, call);
      return { reads: reads.flatMap(({ recorded }) => recorded ?? []), truncated };
    },

    async replay({ id, parameters }, call) {
      const { reads, truncated } = await findReads({ id }, call);
      const replayed = await Array.fromAsync(reads, async (read) => ({
        recorded: read.recorded,
        ...(await replay(driver, read, parameters[read.recorded?.statement?.statementId ?? ""], call)),
      }));
      return { reads: replayed, truncated };
    },
  };
}

async function replay(
  driver: Driver,
  { recorded, circumstances }: FoundRead,
  parameters: Value | undefined,
  call: Call,
): Promise<Judgement> {
  if (!recorded?.statement || !circumstances) return notRun("A read on Spark can't be replayed.");
  const { statementId: replayOf, project, sql: text, fingerprint, snapshotId } = recorded.statement;
  if (!fingerprint) return notRun("It has no fingerprint: it was a large download, or an erasure removed it.");
  const hasParameters = tokenize(text).some(({ kind }) => kind === "parameter");
  if (hasParameters && !parameters)
    return notRun("Parameters are not recorded. Give them again to replay it.", ReplayCause.PARAMETERS);
  const {
    delivery,
    dialect,
    timeZone,
    parameterTypes,
    searchPath: [defaultSchema, ...furtherSchemas],
  } = circumstances;

  async function run(atSnapshot?: bigint): Promise<Run> {
    const value = {
      text,
      parameters,
      defaultSchema,
      furtherSchemas,
      delivery,
      dialect,
      timeZone,
      parameterTypes,
      skipCache: true,
      readOnly: true,
      replayOf,
      atSnapshot,
    };
    try {
      const { data, ...ran } = await driver.run({ project, work: { case: "sql", value } }, call);
      // Reading it to its end frees it.
      for await (const _ of data);
      return ran;
    } catch (error) {
      // These say nothing of the read.
      const passing = ["CANCELLED", "UNAVAILABLE", "INTERNAL", "UNAUTHENTICATED"];
      if (!(error instanceof LakehouseError) || passing.includes(error.code)) throw error;
      return error;
    }
  }
  return judge({ fingerprint, snapshotId, circumstances, hasParameters }, await run(snapshotId), await run());
}
