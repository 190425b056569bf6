import { fromJson, type JsonObject } from "@bufbuild/protobuf";
import { ValueSchema } from "@bufbuild/protobuf/wkt";
import { ReplayVerdict, type Rerun } from "@lakehouse/proto/v1";
import { parseStrictJson } from "@lakehouse/rest";
import { wordsOf } from "../arguments.ts";
import type { Program } from "../command.ts";
import { type Context, interruptible } from "../context.ts";
import { CommandError } from "../failure.ts";
import { counted, note, printMessages, printRows } from "../output/print.ts";

const verdicts = new Map<ReplayVerdict, string>([...wordsOf(ReplayVerdict)].map(([word, verdict]) => [verdict, word]));

const idHelp = "a statement's id, from `history`, or a trace id, for all the reads in it";

export function addProvenanceCommands(program: Program): void {
  program
    .subcommand("provenance", "Show the snapshot, the tables' versions and the fingerprint of your reads")
    .argument("<id>", idHelp)
    .withLake(async ({ lake, format }, id) => {
      const { reads, truncated } = await lake.provenance.getProvenance({ id });
      if (truncated) noteTruncation();
      if (format === "json") return printMessages(format, reads, []);

      const rows = reads.map(({ statement, tables }) => [
        statement?.statementId ?? "",
        statement?.traceId ?? "",
        Number(statement?.snapshotId),
        tables.map(({ name, version }) => (version === undefined ? name : `${name}@${version}`)).join(", "),
        statement?.fingerprint ?? "",
      ]);
      await printRows(format, ["statementId", "traceId", "snapshotId", "tables", "fingerprint"], rows);
    });
  program
    .command("replay")
    .summary("Run your reads again, and compare their results")
    .description(
      "Run your reads again, as of their snapshots and against today. It fails unless each gives the same as of its snapshot.",
    )
    .argument("<id>", idHelp)
    .option("--params <json>", "the statement's parameters; for a trace, an object of them by statement id")
    .withLake(replay);
}

const noteTruncation = () => note("warning: The trace has more reads than these, its newest.");

async function replay({ lake, format }: Context, id: string, { params }: { params?: string }): Promise<void> {
  const given = params === undefined ? undefined : parseStrictJson(params, "--params");
  const byStatement = given && (id.includes("-") ? { [id.toLowerCase()]: given } : (given as JsonObject));
  const parameters = Object.fromEntries(
    Object.entries(byStatement || {}).map(([key, value]) => [key, fromJson(ValueSchema, value)]),
  );
  const { reads, truncated } = await interruptible((signal) => lake.provenance.replay({ id, parameters }, { signal }));
  if (truncated) noteTruncation();

  const row = (statementId: string, against: string, { verdict, rowCount, explanation }: Rerun) => [
    statementId,
    against,
    verdicts.get(verdict) ?? "",
    Number(rowCount),
    explanation,
  ];
  const rows = reads.flatMap(({ recorded, atSnapshot, today }) => {
    const { statementId = "", snapshotId } = recorded?.statement ?? {};
    return atSnapshot && today
      ? [row(statementId, `snapshot ${snapshotId}`, atSnapshot), row(statementId, "today", today)]
      : [];
  });
  const columns = ["statementId", "against", "verdict", "rowCount", "explanation"];
  await (format === "json" ? printMessages(format, reads, []) : printRows(format, columns, rows));

  const same: ReplayVerdict[] = [ReplayVerdict.SAME, ReplayVerdict.REORDERED];
  const unproven = reads.filter(({ atSnapshot }) => !same.includes(atSnapshot?.verdict ?? 0)).length;
  if (unproven > 0) throw new CommandError(`${counted(unproven, "read")} of ${reads.length} could not be reproduced.`);
}
