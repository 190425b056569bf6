import { text } from "node:stream/consumers";
import type { PreviewErasureResponse } from "@lakehouse/proto/v1";
import { collect, type TableName, tableName } from "../arguments.ts";
import type { Program } from "../command.ts";
import { followJob } from "../jobs.ts";
import { counted, note, printMessages, printRows } from "../output/print.ts";

export function addEraseCommand(program: Program): void {
  program
    .command("erase")
    .description("Remove rows for good, with all of their tables' history; without --yes, say what that would do")
    .argument("<schema.table...>", "tables that you own", (given, earlier: TableName[] = []) => [
      ...earlier,
      tableName(given),
    ])
    .requiredOption(
      "--where <condition>",
      "which rows: once for all tables, or once for each; - reads it from standard input",
      collect,
    )
    .option("--yes", "do it")
    .option("--derived", "also erase in your tables in which the condition's columns arrive as copies")
    .option("--originals", "also delete the files in landing/ and archive/ that may hold the rows")
    .option(
      "--literals",
      "also take all literals out of the audit trail's statements and saved queries on these tables",
    )
    .option("--keep-derived", "leave the rows in the derived tables that the erasure doesn't reach")
    .option("--keep-originals", "leave the files in landing/ and archive/")
    .option("--keep-literals", "leave the literals of earlier statements")
    .option("--no-wait", "print the job's id, and don't wait for it")
    .withLake(async (context, names, options) => {
      const { lake, project, format } = context;
      const { where, originals: removeOriginals, literals: removeLiterals } = options;
      const { derived: eraseDerived, keepDerived, keepOriginals, keepLiterals } = options;
      if (where.length !== 1 && where.length !== names.length)
        throw new Error(
          `There are ${counted(where.length, "condition")} for ${counted(names.length, "table")}. Give --where once, or once for each.`,
        );
      const input = where.includes("-") ? await text(process.stdin) : "";
      const conditions = where.map((condition) => (condition === "-" ? input : condition));
      const tables = names.map((name, index) => ({ ...name, where: conditions[index] ?? conditions[0] }));
      if (options.yes) {
        const choices = { eraseDerived, removeOriginals, removeLiterals, keepDerived, keepOriginals, keepLiterals };
        const { job } = await lake.erasures.createErasure({ project, tables, ...choices });
        return void (await followJob(context, job, options.wait));
      }

      const preview = await lake.erasures.previewErasure({ project, tables, eraseDerived });
      if (format === "json") await printMessages(format, [preview], []);
      else {
        const rows = preview.tables.map(({ table, rowCount }) => [table, Number(rowCount)]);
        await printRows(format, ["table", "rows"], rows);
      }
      for (const line of describe(preview)) note(line);
    });
}

function describe({
  materializedViews,
  copies,
  holds,
  warnings,
  hasOriginals,
  hasLiterals,
  ...hidden
}: PreviewErasureResponse): string[] {
  const list = (opening: string, names: string[], more: number): string[] =>
    names.length + more > 0
      ? [`${opening}: ${[...names, ...(more > 0 ? [`${more} that you may not see`] : [])].join(", ")}.`]
      : [];
  return [
    ...warnings.map((warning) => `warning: ${warning}`),
    ...list("Materialized views that would be rebuilt", materializedViews, hidden.hiddenMaterializedViewCount),
    ...list("Tables built from these, which would be left as they are", copies, hidden.hiddenCopyCount),
    ...(hasOriginals ? ["Originals may hold the rows: give --originals or --keep-originals."] : []),
    ...(hasLiterals ? ["Earlier statements may quote them: give --literals or --keep-literals."] : []),
    ...holds.map(
      ({ name, table, creator }) =>
        `Blocked by the hold "${name}" of ${creator}, on ${table || "a view that you may not see"}.`,
    ),
    "This was a dry run. With --yes, these rows and all earlier versions of these tables are removed for good.",
  ];
}
