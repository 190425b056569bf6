import { basename } from "node:path";
import { WriteMode } from "@lakehouse/proto/v1";
import { collect, count, wordsOf } from "../arguments.ts";
import type { Program } from "../command.ts";
import { sendFile } from "../local-files.ts";
import { counted, note, printMessages } from "../output/print.ts";
import { failWithFlags, withFlags } from "../read-options.ts";

const modes = wordsOf(WriteMode);

export function addImportCommand(program: Program): void {
  program
    .command("import <file> <schema.table>")
    .summary("Load a file into a table")
    .description("Load a CSV, JSON, xlsx or Parquet file into a table, in one commit, creating the table if need be.")
    .choice("--mode <mode>", "what becomes of the table's rows", modes.keys(), "append")
    .option(
      "--key <column>",
      "a column that identifies a row to merge, or the partition to replace; repeat it for more",
      collect,
    )
    .option(
      "--from <schema.table>",
      "a table that the file was made from, whose policies follow; repeat it for more",
      collect,
    )
    .option(
      "--copy <column=schema.table.column>",
      "a column that holds a source's values unchanged; repeat it for more",
      collect,
    )
    .option("--new", "refuse if the table exists")
    .option("--idempotency-key <key>", "load the file at most once, however often it is sent")
    .option("--dry-run", "check the whole file and show its columns, but write nothing")
    .optionsGroup("Read options, detected if not given:")
    .choice("--file-format <format>", "what the file is", ["csv", "json", "jsonl", "xlsx", "parquet"])
    .option("--delimiter <sign>", "one sign, tab, or none for a single column")
    .choice("--quoting <style>", "how a value holds a quote", ["doubled", "backslash", "none"])
    .option("--encoding <name>", "such as windows-1252 or shift_jis; never detected, and UTF-8 by default")
    .option("--header", "the first row names the columns")
    .option("--no-header", "the first row is data")
    .option("--skip-rows <n>", "the lines above the table", count)
    .option("--skip-after-header <n>", "the rows between the header and the data, such as units", count)
    .option("--skip-footer <n>", "the rows below the table, such as totals", count)
    .option("--pad-rows", "fill rows that have too few values with NULLs")
    .option("--sheet <name>", "a workbook's sheet, by name or number")
    .option("--records <key>", "the key under which a JSON document has its records")
    .option("--date-format <format>", "dmy, mdy, or a pattern such as %d/%m/%y")
    .choice("--decimal-separator <sign>", "a point or a comma", [".", ","])
    .option("--null <text>", "a value that stands for NULL, such as n/a; repeat it for more", collect)
    .option("--trim", "remove the spaces around text values")
    .option("--type <column=type>", "a column's type, such as price=DECIMAL(18,2); repeat it for more", collect)
    .withLake(async ({ lake, project, format }, path, target, options) => {
      // The other options have the names of the header's fields.
      const {
        mode,
        new: isNew,
        key: keys,
        fileFormat,
        null: nullMarkers,
        type: columnTypes,
        from: sources,
        copy: copies,
        ...alike
      } = options;
      const reading = { ...alike, format: fileFormat, nullMarkers, columnTypes };
      const header = {
        ...reading,
        project,
        ...target,
        mode: modes.get(mode),
        keys,
        sources,
        copies,
        fileName: basename(path),
        ifVersion: isNew ? "none" : "",
      };
      const result = await sendFile(path, (data, call) => lake.imports.importFile(header, data, call)).catch(
        failWithFlags,
      );

      for (const text of result.notes) note(withFlags(text));
      if (options.dryRun) {
        note(`The file has ${counted(result.rowCount, "row")}. Nothing was written.`);
        return printMessages(format, result.columns, ["name", "type"]);
      }
      note(
        `Imported ${counted(result.rowCount, "row")} into ${target.schema}.${target.table}, at snapshot ${result.snapshotId}.`,
      );
      if (format !== "table") await printMessages(format, [result], ["statementId", "rowCount", "snapshotId"]);
    });
}
