import { basename } from "node:path";
import { listItems } from "@lakehouse/client";
import { type Load, LoadState } from "@lakehouse/proto/v1";
import { positiveInteger, wordsOf } from "../arguments.ts";
import type { Program } from "../command.ts";
import type { Context } from "../context.ts";
import { saveFile, sendFile } from "../local-files.ts";
import { counted, note, printList, printMessages } from "../output/print.ts";
import { confirm, dependentsOf, yesHelp } from "../safety.ts";

const states = wordsOf(LoadState);
const loadFields = ["id", "landTime", "source", "fileName", "table", "state", "rowCount", "snapshotId"];

export function addLoadCommands(program: Program): void {
  const source = program.subcommand("source", "See sources and send them drops; `apply` defines them");
  source.subcommand("list", "List the sources that you manage or may send to").withLake(({ lake, project, format }) => {
    const fields = ["name", "schema", "table", "mode", "patterns", "principal"];
    return printList(format, lake.sources.listSources, { project }, fields);
  });
  source
    .subcommand("send <source> <file>", "Land a file, and wait for its load")
    .option("--rows", "the file is JSON rows, whatever the source's files are")
    .option("--idempotency-key <key>", "land the file at most once, however often it is sent")
    .option("--dry-run", "put the file through the gate and the checks, but keep nothing")
    .option("--no-wait", "answer once the file has landed")
    .withLake(async (context, source, path, { rows, wait, ...alike }) => {
      const { lake, project } = context;
      const header = { ...alike, project, source, fileName: basename(path), noWait: !wait };
      const method = rows ? lake.loads.pushRows : lake.loads.uploadDrop;
      await tell(context, await sendFile<{ load?: Load }>(path, (data, call) => method(header, data, call)));
    });
  source
    .subcommand("delete <source>", "Delete a source; its files, its rows and the records of its loads stay")
    .option("--yes", yesHelp)
    .withLake(async (context, name, options) => {
      await confirm(await dependentsOf(context, "source", name), options);
      await context.lake.sources.deleteSource({ project: context.project, name });
      note(`Deleted the source ${name}.`);
    });

  const load = program.subcommand("load", "See what became of drops, and retry or retract them");
  load
    .subcommand("list", "List loads, newest first")
    .option("--source <name>", "only this source's")
    .choice("--state <state>", "only those in this state", states.keys())
    .option("--limit <n>", "how many to list", positiveInteger, 50)
    .withLake(async ({ lake, project, format }, { source, state = "", limit }) => {
      const request = { project, source, state: states.get(state), pageSize: Math.min(limit, 1000) };
      const loads: Load[] = [];
      for await (const load of listItems(lake.loads.listLoads, request)) if (loads.push(load) === limit) break;
      await printMessages(format, loads, loadFields);
    });
  load
    .subcommand("show <id>", "Show a load's file, its notes and, if it was refused, its report")
    .withLake(async ({ lake, project, format }, id) => {
      const { load } = await lake.loads.getLoad({ project, id });
      if (!load) return;
      await printMessages(format, [load], [...loadFields, "path", "checksum"]);
      if (format !== "table") return;
      if (load.findings.length > 0) await printMessages(format, load.findings, ["line", "column", "value", "reason"]);
      if (load.badRowCount > 0) note(`${counted(load.badRowCount, "row")} at fault.`);
      for (const text of [...load.notes, load.hint].filter(Boolean)) note(text);
    });
  load
    .subcommand("original <id>", "Get the file as it was received")
    .argument("[file]", "where to save it, if not to standard output")
    .withLake(async ({ lake, project }, id, path) =>
      saveFile((await lake.loads.downloadOriginal({ project, id })).data, path),
    );
  load
    .subcommand("retry <id>", "Put a refused drop through the gate again, or load a duplicate all the same")
    .option("--no-wait", "answer once it is queued")
    .option("--yes", yesHelp)
    .withLake(async (context, id, options) => {
      const { lake, project } = context;
      const { duplicateOf } = (await lake.loads.getLoad({ project, id })).load ?? {};
      const first = duplicateOf ? (await lake.loads.getLoad({ project, id: duplicateOf })).load : undefined;
      if (first)
        await confirm(
          [`This loads the ${counted(first.rowCount, "row")} of the load ${first.id} into ${first.table} again.`],
          options,
        );
      await tell(context, await lake.loads.retryLoad({ project, id, noWait: !options.wait }));
    });
  load
    .subcommand("retract <id>", "Delete one load's rows from a raw table")
    .option("--yes", yesHelp)
    .withLake(async (context, id, options) => {
      const { lake, project } = context;
      const { load } = await lake.loads.getLoad({ project, id });
      if (load?.state === LoadState.LOADED)
        await confirm([`This deletes the load's ${counted(load.rowCount, "row")} from ${load.table}.`], options);
      await tell(context, await lake.loads.retractLoad({ project, id }));
    });
}

async function tell({ format }: Context, { load }: { load?: Load }): Promise<void> {
  if (!load) return;
  const { id, table, state, snapshotId, duplicateOf } = load;
  const rows = counted(load.rowCount, "row");
  const outcomes: Partial<Record<LoadState, string>> = {
    [LoadState.LANDED]: `The drop waits, as the load ${id}.`,
    [LoadState.LOADED]: `Loaded ${rows} into ${table}, at snapshot ${snapshotId}, as the load ${id}.`,
    [LoadState.DUPLICATE]: `Nothing was loaded: the load ${duplicateOf} had the same content.`,
    [LoadState.RETRACTED]: `The load ${id} is retracted from ${table}.`,
  };
  for (const text of load.notes) note(text);
  note(outcomes[state] ?? `The file has ${rows}. Nothing was kept.`);
  if (format !== "table") await printMessages(format, [load], loadFields);
}
