import { InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { type Advice, AdviceKind } from "@lakehouse/proto/v1";
import { formatBytes, parseBytes } from "@lakehouse/runtime/bytes";
import { type PartitionKey, printPartitionKey } from "@lakehouse/sql";
import type { TableName } from "../arguments.ts";
import type { Program } from "../command.ts";
import type { Context } from "../context.ts";
import { CommandError } from "../failure.ts";
import { followJob } from "../jobs.ts";
import { counted, note, printMessages, warn } from "../output/print.ts";
import { noteRemoved } from "../safety.ts";

export function addArrangementCommands(program: Program): void {
  const rewriting = (name: string, description: string) =>
    program
      .subcommand(`${name} <schema.table>`, description)
      .option("--no-wait", "print the job's id, and don't wait for it");

  program
    .subcommand("arrangement <schema.table>", "Show how a table's files are arranged, what look-ups cost, and advice")
    .withLake(show);
  rewriting("cluster", "Sort a table into files that each hold a range, so that look-ups open few")
    .option("--by <column...>", "files are ranges of the first, and are sorted by all")
    .option("--file-bytes <n>", "the size of the table's files, such as 64MiB", byteSize)
    .option("--keep", "cluster it again whenever files were added")
    .option("--no-keep", "stop doing so")
    .withLake(async (context, name, { by: columns, fileBytes, keep, wait }) => {
      const { lake, project } = context;
      const { clustering: before } = await lake.arrangements.getArrangement({ project, ...name });
      const { job } = await lake.arrangements.clusterTable({
        project,
        ...name,
        columns,
        fileBytes,
        keep,
        ifVersion: before?.version,
      });
      const by = (keys: string[] = []) =>
        keys
          .join(", ")
          .toLowerCase()
          .replace(/^(?=.)/, "the clustering by ");
      if (columns) noteRemoved([by(before?.columns)], [by(columns)]);
      await followJob(context, job, wait);
    });
  program
    .subcommand("uncluster <schema.table>", "Forget a table's clustering and file size; its files stay as they are")
    .withLake(async ({ lake, project }, name) => {
      await lake.arrangements.deleteClustering({ project, ...name });
      note(`${name.schema}.${name.table} is no longer clustered.`);
    });
  rewriting("partition", "Preview a table's partitions, and set them")
    .option("--by <key...>", "up to four of COLUMN, year(COLUMN), month(…), day(…), hour(…) and bucket(N, COLUMN)")
    .addOption(new Option("--none", "end the partitioning").conflicts("by"))
    .option("--dry-run", "show the partitions, and change nothing")
    .option("--rewrite", "also write the existing files again")
    .withLake(async (context, name, options) => {
      const { by, none, dryRun, rewrite, wait } = options;
      if (!by && !none)
        throw new CommandError("Give --by or --none.", "`lakehouse arrangement` shows how it is partitioned.");
      const { lake, project, format } = context;
      const request = { project, ...name, keys: by?.map(partitionKey), dryRun, rewrite };
      const { preview, warnings, job } = await lake.arrangements.partitionTable(request);
      const fields = ["partitions", "smallestBytes", "medianBytes", "largestBytes"];
      if (preview && wait) await printMessages(format, [preview], fields);
      warn(warnings);
      const buckets = request.keys?.some(({ transform }) => transform.startsWith("bucket"));
      if (!dryRun && !rewrite && !buckets)
        note("That holds for new files. `lakehouse rewrite` writes the existing ones again.");
      // The preview is this command's data, so the job is told of only on standard error.
      await followJob({ ...context, format: "table" }, job, wait);
    });
  rewriting("rewrite", "Write a table's files again, by its partitioning and clustering").withLake(
    async (context, name, { wait }) => {
      const { job } = await context.lake.arrangements.rewriteTable({ project: context.project, ...name });
      await followJob(context, job, wait);
    },
  );
}

function byteSize(text: string): bigint {
  const bytes = parseBytes(text);
  if (bytes && Number.isSafeInteger(bytes)) return BigInt(bytes);
  throw new InvalidArgumentError("Expected a size such as 1000000 or 64MiB.");
}

function partitionKey(text: string): PartitionKey {
  const [, part, buckets, column] =
    /^(?:(year|month|day|hour)\(|bucket\(\s*(\d+)\s*,)\s*(.*?)\s*\)$/is.exec(text) ?? [];
  const name = column ?? text;
  return {
    column: /^".*"$/s.test(name) ? name.slice(1, -1).replaceAll('""', '"') : name,
    transform: buckets ? `bucket(${buckets})` : (part?.toLowerCase() ?? "identity"),
  };
}

const shellWord = (text: string): string => (/^\w+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

function commandFor({ kind, column }: Advice, table: string): string {
  if (kind === AdviceKind.CLUSTER) return `lakehouse cluster ${table} --by ${shellWord(column)}`;
  return `lakehouse ${kind === AdviceKind.COMPACT ? "maintain" : "rewrite"} ${table}`;
}

async function show({ lake, project, format }: Context, name: TableName): Promise<void> {
  const answer = await lake.arrangements.getArrangement({ project, ...name });
  if (format === "json") return printMessages(format, [answer], []);
  const { files, sizeBytes, rowCount, partitioning, clustering, columns, advice } = answer;
  const size = formatBytes(Number(clustering?.fileBytes));
  note(
    `${counted(rowCount, "row")} in ${counted(files, "file")}, ${counted(sizeBytes, "byte")} in all. File size: ${size}.`,
  );
  if (partitioning.length > 0) note(`Partitioned by ${partitioning.map(printPartitionKey).join(", ")}.`);
  if (clustering?.columns.length)
    note(`${clustering.keep ? "Kept clustered" : "Clustered"} by ${clustering.columns.join(", ")}.`);
  await printMessages(format, columns, ["column", "filesOpened", "filters"]);
  for (const each of advice) note(`advice: ${each.reason}\n  ${commandFor(each, `${name.schema}.${name.table}`)}`);
}
